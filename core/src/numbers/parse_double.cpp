#include "numbers/parse_double.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <optional>
#include <string>

namespace brine::detail {
namespace {

/// Takes the parts of a number from the front of a text.
struct FloatScanner {
  /// In either case. The word is in lower case.
  bool take(std::string_view word) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    if (!std::ranges::equal(rest.substr(0, word.size()), word, {}, lower)) return false;
    rest.remove_prefix(word.size());
    return true;
  }

  std::string_view take_run(std::string_view allowed = "0123456789") {
    const std::string_view run = rest.substr(0, rest.find_first_not_of(allowed));
    rest.remove_prefix(run.size());
    return run;
  }

  std::optional<double> take_special() {
    if (take("infinity") || take("inf")) return std::numeric_limits<double>::infinity();
    if (!take("nan")) return std::nullopt;
    if (FloatScanner ahead = *this; ahead.take("(")) {
      ahead.take_run("0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
      if (ahead.take(")")) *this = ahead;
    }
    return std::numeric_limits<double>::quiet_NaN();
  }

  /// Zero if there is none.
  std::int64_t take_exponent() {
    FloatScanner ahead = *this;
    if (!ahead.take("e")) return 0;
    const bool is_negative = !ahead.take("+") && ahead.take("-");
    const std::string_view digits = ahead.take_run();
    if (!digits.empty()) *this = ahead;
    constexpr std::int64_t beyond_any_text = std::int64_t{1} << 56U;
    std::int64_t size = 0;
    for (const char digit : digits) size = std::min(size * 10 + (digit - '0'), beyond_any_text);
    return is_negative ? -size : size;
  }

  std::string_view rest;
};

/// `digits` have no leading zero. The text for `strtod` has no decimal point, which is all that a locale changes.
double nearest_double(std::string digits, std::int64_t exponent) {
  // No tie between two doubles has this many digits, so of the others it only matters whether all are zero.
  constexpr std::size_t deciding = 800;
  if (digits.size() > deciding) {
    exponent += static_cast<std::int64_t>(digits.size() - deciding - 1);
    digits.replace(deciding, std::string::npos,
                   digits.find_first_not_of('0', deciding) == std::string::npos ? "0" : "1");
  }
  digits += 'e' + std::to_string(std::clamp<std::int64_t>(exponent, -9999, 9999));
  return std::strtod(digits.c_str(), nullptr);
}

}  // namespace

std::from_chars_result parse_double_with_strtod(std::string_view text, double& number) {
  FloatScanner scanner{text};
  const bool is_negative = scanner.take("-");
  std::optional<double> size = scanner.take_special();
  if (!size) {
    std::string digits(scanner.take_run());
    const std::string_view fraction = scanner.take(".") ? scanner.take_run() : std::string_view();
    digits += fraction;
    if (digits.empty()) return {std::to_address(text.begin()), std::errc::invalid_argument};
    const std::int64_t exponent = scanner.take_exponent() - std::ssize(fraction);
    digits.erase(0, digits.find_first_not_of('0'));
    size = digits.empty() ? 0 : nearest_double(digits, exponent);
    if (!digits.empty() && (*size == 0 || std::isinf(*size))) {
      return {std::to_address(scanner.rest.begin()), std::errc::result_out_of_range};
    }
  }
  number = is_negative ? -*size : *size;
  return {std::to_address(scanner.rest.begin()), std::errc()};
}

}  // namespace brine::detail
