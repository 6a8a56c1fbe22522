#pragma once

// Looks at short text eight bytes at a time, with no branch on its length. Each function gives up on text that is long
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

/// It may reach past the end of `text`.
inline std::uint64_t word(std::string_view text, std::size_t offset = 0) noexcept {
  return load_little<std::uint64_t>(text.data() + offset);
}

/// The high bit of the first byte that is `symbol`, of none before it, and perhaps of some after it.
inline std::uint64_t matches(std::uint64_t bytes, char symbol) noexcept {
  const std::uint64_t differences = bytes ^ (ones * symbol);
  return (differences - ones) & ~differences & high_bits;
}

/// Among the first `size` bytes of the two words.
inline bool has_high_bit(std::size_t size, std::uint64_t first, std::uint64_t second) noexcept {
  static constexpr char masks[32] = "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
  const std::string_view mask(masks + 16 - size, 16);
  return ((first & word(mask)) | (second & word(mask, 8))) != 0;
}

/// `readable` counts from the start of `text`, and may reach past its end.
BRINE_ALWAYS_INLINE inline bool is_ascii(std::string_view text, std::size_t readable) noexcept {
  return text.size() <= 16 && readable >= 16 && !has_high_bit(text.size(), word(text), word(text, 8));
}

/// ASCII with no backslash.
BRINE_ALWAYS_INLINE inline bool is_verbatim(std::string_view text, std::size_t readable) noexcept {
  const auto marked = [](std::uint64_t bytes) { return bytes | matches(bytes, '\\'); };
  return text.size() <= 16 && readable >= 16 && !has_high_bit(text.size(), marked(word(text)), marked(word(text, 8)));
}

/// The place of the first line feed, or `not_short`.
inline std::size_t line_size(std::string_view text) noexcept {
  for (std::size_t start = 0; start < 32 && start + 16 <= text.size(); start += 16) {
    const std::uint64_t first = matches(word(text, start), '\n');
    const std::uint64_t second = matches(word(text, start + 8), '\n');
    const int bit = std::countr_zero(first) + (first == 0 ? std::countr_zero(second) : 0);
    if ((first | second) != 0) return start + bit / 8;
  }
  return not_short;
}

/// Takes a line of one to seven digits with no leading zero, if that comes `next`.
BRINE_ALWAYS_INLINE inline std::optional<std::uint32_t> take_decimal_line(const char*& next,
                                                                          std::size_t readable) noexcept {
  if (readable < 8) return std::nullopt;
  const std::string_view text(next, 8);
  const std::uint64_t values = word(text) ^ (ones * '0');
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
