#include "decode/literals.hpp"
#include "graph/describe.hpp"
#include "numbers/digits.hpp"
#include "numbers/parse_double.hpp"

#include <brine/detail/compiler.hpp>

#include <algorithm>
#include <charconv>

namespace brine::detail {
namespace {

constexpr std::string_view whitespace = " \t\n\v\f\r";

[[noreturn]] void fail_not_a(std::string_view what, std::string_view text) {
  fail(ErrorCode::malformed, "'{}' is not {}", abridged(text, 40), what);
}

void skip_whitespace(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
}

/// CPython hands the line to C functions, for which it ends at a NUL.
std::string_view up_to_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

/// The form that picklers write: at most 18 digits, no leading zero.
BRINE_ALWAYS_INLINE inline std::optional<std::int64_t> plain_decimal(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 18 || (text[0] == '0' && (is_negative || text.size() > 1))) return std::nullopt;
  std::int64_t number = 0;
  for (const char symbol : text) {
    const unsigned digit = static_cast<unsigned char>(symbol) - unsigned{'0'};
    if (digit > 9) return std::nullopt;
    number = number * 10 + digit;
  }
  return is_negative ? -number : number;
}

/// What C's `strtol` makes of the whole text, where a leading 0 means octal.
std::optional<std::int64_t> c_integer(std::string_view text) {
  if (text.empty()) return 0;
  skip_whitespace(text);
  const bool is_negative = take_sign(text);
  std::uint64_t magnitude = 0;
  const int base = text.starts_with('0') ? 8 : 10;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), magnitude, base);
  const bool is_whole = error == std::errc() && stop == text.data() + text.size();
  if (!is_whole || magnitude > std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(is_negative ? -magnitude : magnitude);
}

/// Takes a prefix such as "0x" off the front, and returns the base that it stands for.
unsigned take_base(std::string_view& text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  const char letter = static_cast<char>(text[1] | 0x20);
  const unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  if (base != 10) text.remove_prefix(text.substr(2).starts_with('_') ? 3 : 2);
  return base;
}

/// For a float that `from_chars` finds out of range: whether it is too close to zero, rather than too large.
bool underflows(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  const std::string_view digits = text.substr(0, mark);
  const auto point = static_cast<double>(std::min(digits.find('.'), digits.size()));
  const double leading_digits = point - static_cast<double>(digits.find_first_of("123456789"));
  std::string_view exponent_text = text.substr(std::min(mark + 1, text.size()));
  const bool is_negative = take_sign(exponent_text);
  double exponent = 0;
  for (const char digit : exponent_text) exponent = exponent * 10 + (digit - '0');
  return leading_digits + (is_negative ? -exponent : exponent) < 0;
}

}  // namespace

Cell Literals::parse_integer(std::string_view text, unsigned base) {
  std::string_view rest = up_to_nul(text);
  skip_whitespace(rest);
  rest = rest.substr(0, rest.find_last_not_of(whitespace) + 1);
  const bool is_negative = take_sign(rest);
  const bool has_prefixes = base == 0;
  if (has_prefixes) base = take_base(rest);

  const bool has_stray_underscore =
      rest.starts_with('_') || rest.ends_with('_') || rest.find("__") != std::string_view::npos;
  const bool is_old_octal =
      has_prefixes && base == 10 && rest.starts_with('0') && rest.find_first_not_of("0_") != std::string_view::npos;
  if (rest.empty() || has_stray_underscore || is_old_octal) fail_not_a("an integer", text);

  std::vector<unsigned char> digits;
  for (const char symbol : rest) {
    if (symbol == '_') continue;
    if (digit_value(symbol) >= base) fail_not_a("an integer", text);
    digits.push_back(static_cast<unsigned char>(digit_value(symbol)));
  }
  if (base == 10) check_limit(&Limits::integer_digits, graph_.limits(), digits.size(), graph_.input_size);
  return graph_.integer(graph_.arena().copy(twos_complement_of(digits, base, is_negative)));
}

Cell Literals::any_int_line(std::string_view text) {
  refuse_cr(text);
  if (const std::optional<std::int64_t> number = plain_decimal(text)) return graph_.integer(*number);
  if (text == "00" || text == "01") return Cell::boolean(text == "01");
  const std::optional<std::int64_t> number = text.empty() ? std::nullopt : c_integer(up_to_nul(text));
  if (!number) return parse_integer(text, 0);
  // CPython takes any two characters that mean 0 or 1 for a bool.
  return text.size() == 2 && (*number == 0 || *number == 1) ? Cell::boolean(*number == 1) : graph_.integer(*number);
}

Cell Literals::long_line(std::string_view text) {
  refuse_cr(text);
  if (text.ends_with('L')) text.remove_suffix(1);
  const std::optional<std::int64_t> number = plain_decimal(text);
  return number ? graph_.integer(*number) : parse_integer(text, 0);
}

std::uint64_t Literals::any_index_line(std::string_view text) {
  refuse_cr(text);
  std::optional<std::int64_t> index = plain_decimal(text);
  if (!index) index = value_of(parse_integer(text, 10)).get_if<std::int64_t>();
  if (!index || *index < 0) fail_not_a("a memo index", text);
  return static_cast<std::uint64_t>(*index);
}

Cell Literals::float_line(std::string_view text) {
  refuse_cr(text);
  std::string_view rest = text;
  const bool is_negative = take_sign(rest);
  double magnitude = 0;
  const auto [stop, error] = parse_double(rest, magnitude);
  const std::string_view number = rest.substr(0, stop - rest.data());
  // from_chars also takes a second sign and "nan(...)".
  if (number.empty() || number.starts_with('-') || number.ends_with(')') ||
      !up_to_nul(rest.substr(number.size())).empty()) {
    fail_not_a("a float", text);
  }
  if (error == std::errc::result_out_of_range && !underflows(number)) fail_not_a("in the range of a float", text);
  return graph_.floating(is_negative ? -magnitude : magnitude);
}

}  // namespace brine::detail
