#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>

namespace brine {
namespace {

std::string full_text(const std::string& message, const Location& where) {
  std::string places;
  const auto add = [&](const std::string& place) { places += (places.empty() ? "" : ", ") + place; };
  if (!where.tensor.empty()) add(fmt::format("tensor '{}'", where.tensor));
  if (!where.file.empty()) add(fmt::format("file '{}'", where.file));
  if (!where.member.empty()) add(fmt::format("member '{}'", where.member));
  if (where.offset) add(fmt::format("byte {}", *where.offset));
  if (!where.opcode.empty()) add("opcode " + where.opcode);

  std::string text = where.path.empty() ? message : where.path + ": " + message;
  if (!places.empty()) text += " (" + places + ")";
  return detail::printable(text);
}

}  // namespace

std::string_view name_of(ErrorCode code) noexcept {
  switch (code) {
    case ErrorCode::io: return "io";
    case ErrorCode::empty: return "empty";
    case ErrorCode::truncated: return "truncated";
    case ErrorCode::malformed: return "malformed";
    case ErrorCode::checksum: return "checksum";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::over_limit: return "over_limit";
    case ErrorCode::refused: return "refused";
    case ErrorCode::hook_failed: return "hook_failed";
    case ErrorCode::wrong_type: return "wrong_type";
    case ErrorCode::not_found: return "not_found";
    case ErrorCode::out_of_range: return "out_of_range";
    case ErrorCode::no_data: return "no_data";
    case ErrorCode::mismatch: return "mismatch";
    case ErrorCode::invalid_argument: return "invalid_argument";
  }
  return "unknown";
}

struct Error::Details {
  ErrorCode code;
  std::string text;
  std::string message;
  Location location;
};

Error::Error(ErrorCode code, std::string message, Location location) {
  std::string text = full_text(message, location);
  details_ = std::make_shared<const Details>(Details{code, std::move(text), std::move(message), std::move(location)});
}

ErrorCode Error::code() const noexcept { return details_->code; }
const std::string& Error::message() const noexcept { return details_->message; }
const Location& Error::location() const noexcept { return details_->location; }
const char* Error::what() const noexcept { return details_->text.c_str(); }

Error Error::within(const Location& outer) const {
  Location merged = location();
  for (const auto part : {&Location::file, &Location::member, &Location::tensor, &Location::path}) {
    if ((merged.*part).empty()) merged.*part = outer.*part;
  }
  if (!merged.offset) {
    merged.offset = outer.offset;
    merged.opcode = outer.opcode;
  }
  return {code(), message(), std::move(merged)};
}

void detail::fail_with(ErrorCode code, fmt::string_view format, fmt::format_args args) {
  throw Error(code, fmt::vformat(format, args));
}

}  // namespace brine
