#include "support/catch.hpp"

#include <stdexcept>
#include <string>

namespace brine::test {

Error error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("expected a brine::Error, but nothing was thrown");
}

void check_error(const Error& error, ErrorCode code, std::string_view words) {
  // With 32 bits, a size that no memory can hold is refused before a limit or another check sees it.
  if (sizeof(std::size_t) < 8 && (code == ErrorCode::over_limit || code == ErrorCode::malformed) &&
      error.code() == ErrorCode::unsupported && error.message().find("32-bit program") != std::string_view::npos) {
    return;
  }
  INFO("the error says: " << error.what());
  INFO("it should contain: " << words);
  CHECK(std::string(name_of(error.code())) == std::string(name_of(code)));
  CHECK(std::string_view(error.what()).find(words) != std::string_view::npos);
}

}  // namespace brine::test
