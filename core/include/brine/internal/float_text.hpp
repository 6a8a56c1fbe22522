#pragma once

// Numbers as text, into the caller's memory. Each function returns the end of the text, and may scribble on up to
// `float_text_room` bytes from `out`.

#include <brine/internal/endian.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace brine::detail {

inline constexpr std::size_t float_text_room = 48;

/// Python's `repr` of a float.
char* write_float(char* out, double number) noexcept;
/// As NumPy prints a float of 2, 4 or 8 bytes: the fewest digits that tell it from the others of its own size.
char* write_float(char* out, double number, std::size_t item_size) noexcept;

namespace digits {

inline constexpr std::uint64_t hundred_million = 100'000'000;
inline constexpr std::uint64_t zeros = 0x3030303030303030;

/// The eight digits of a number below 10^8, one in each byte. It splits into fours, pairs and ones, with no branch.
constexpr std::uint64_t spread(std::uint64_t number) noexcept {
  const std::uint64_t fours = number / 10'000 | (number % 10'000) << 32U;
  const std::uint64_t hundreds = (fours * 10'486 >> 20U) & 0x0000007F0000007F;
  const std::uint64_t pairs = hundreds | (fours - hundreds * 100) << 16U;
  const std::uint64_t tens = (pairs * 103 >> 10U) & 0x000F000F000F000F;
  return tens | (pairs - tens * 10) << 8U;
}

/// The last `count` digits of a number below 10^8, with leading zeros.
inline char* write_padded(char* out, std::uint64_t number, unsigned count = 8) noexcept {
  store_little(out, (spread(number) | zeros) >> (64 - 8 * count));
  return out + count;
}

/// A number below 10^8.
inline char* write_short(char* out, std::uint64_t number) noexcept {
  const std::uint64_t bytes = spread(number);
  const auto leading_zeros = static_cast<unsigned>(std::countr_zero(bytes | std::uint64_t{1} << 56U)) / 8;
  store_little(out, (bytes | zeros) >> (8 * leading_zeros));
  return out + 8 - leading_zeros;
}

}  // namespace digits

inline char* write_integer(char* out, std::uint64_t number) noexcept {
  constexpr std::uint64_t group = digits::hundred_million;
  if (number < group) return digits::write_short(out, number);
  const std::uint64_t high = number / group;
  out = high < group ? digits::write_short(out, high)
                     : digits::write_padded(digits::write_short(out, high / group), high % group);
  return digits::write_padded(out, number % group);
}

inline char* write_integer(char* out, std::int64_t number) noexcept {
  const auto bits = static_cast<std::uint64_t>(number);
  *out = '-';
  return write_integer(out + (bits >> 63U), number < 0 ? 0 - bits : bits);
}

}  // namespace brine::detail
