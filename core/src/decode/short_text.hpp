#pragma once

// Looks at short text many bytes at a time, with no branch on its length. Each function gives up on text that is long
// or too near the end of what may be read, and its caller then takes the general way.

#include <brine/detail/compiler.hpp>
#include <brine/internal/endian.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace brine::detail::short_text {

inline constexpr std::uint64_t ones = 0x0101010101010101;
inline constexpr std::uint64_t high_bits = ones << 7U;
inline constexpr std::size_t not_short = SIZE_MAX;

/// Whether a test of 16 bytes held for none of the first `size`.
inline bool is_clear(std::uint32_t mask, std::size_t size) noexcept {
  return static_cast<std::size_t>(std::countr_zero(mask | 1U << 16U)) >= size;
}

/// `readable` counts from the start of `text`, and may reach past its end.
BRINE_ALWAYS_INLINE inline bool is_ascii(std::string_view text, std::size_t readable) noexcept {
  return readable >= 16 && is_clear(mask_not_ascii(text.data()), text.size());
}

/// ASCII with no backslash.
BRINE_ALWAYS_INLINE inline bool is_verbatim(std::string_view text, std::size_t readable) noexcept {
  return readable >= 16 && is_clear(mask_not_ascii(text.data()) | mask_equal(text.data(), '\\'), text.size());
}

/// The place of the first line feed, or `not_short`.
BRINE_ALWAYS_INLINE inline std::size_t line_size(std::string_view text) noexcept {
  if (text.size() < 32) return not_short;
  const std::uint32_t ends = mask_equal(text.data(), '\n') | mask_equal(text.data() + 16, '\n') << 16U;
  return ends != 0 ? std::countr_zero(ends) : not_short;
}

/// Takes a line of one to seven digits with no leading zero, if that comes `next`.
BRINE_ALWAYS_INLINE inline std::optional<std::uint32_t> take_decimal_line(const char*& next,
                                                                          std::size_t readable) noexcept {
  if (readable < 8) return std::nullopt;
  const std::string_view text(next, 8);
  const std::uint64_t values = load_little<std::uint64_t>(next) ^ (ones * '0');
  const unsigned size = std::countr_zero(((values + ones * (0x80 - 10)) | values) & high_bits) / 8;
  if (size == 0 || size == 8 || text[size] != '\n' || (size > 1 && text[0] == '0')) return std::nullopt;
  next += size + 1;
  // Pairs of digits, then fours, then all eight.
  std::uint64_t number = values << (64 - 8 * size);
  number = (number * 10 + (number >> 8U)) & 0x00FF00FF00FF00FF;
  number = (number * 100 + (number >> 16U)) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(number * 10000 + (number >> 32U));
}

}  // namespace brine::detail::short_text
