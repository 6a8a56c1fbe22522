#pragma once

#include <span>
#include <string>

namespace brine::detail {

/// The value of a digit in any base up to 16, and 16 for any other character.
[[nodiscard]] constexpr unsigned digit_value(char symbol) noexcept {
  if (symbol >= '0' && symbol <= '9') return symbol - '0';
  const int letter = symbol | 0x20;
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : 16;
}

/// Takes a sign off the front, and returns whether it was a minus.
constexpr bool take_sign(std::string_view& text) noexcept {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

/// The two's complement of a number given as digit values, most significant first, in base 2, 8, 10 or 16.
/// Base 10 takes quadratic time.
[[nodiscard]] std::string twos_complement_of(std::span<const unsigned char> digits, unsigned base, bool is_negative);

}  // namespace brine::detail
