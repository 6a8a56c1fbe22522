#include <brine/detail/inspect.hpp>

#include <fmt/core.h>

#include <cmath>

namespace brine::detail {

std::string float_text(double number) {
  if (std::isnan(number)) return "nan";
  // fmt picks the same shortest digits as Python, and switches to an exponent at the same sizes.
  std::string text = fmt::format("{}", number);
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

}  // namespace brine::detail
