#pragma once

// Arrow's decimals are integers of up to 256 bits, in two's complement.

#include <brine/buffer.hpp>

#include <cstdint>
#include <string>

namespace brine::tables::detail {

/// The most digits that a decimal of this many bytes holds.
[[nodiscard]] constexpr std::int32_t max_precision(std::int32_t width) noexcept {
  return width == 4 ? 9 : width == 8 ? 18 : width == 16 ? 38 : 76;
}

struct Digits {
  bool is_negative;
  std::string digits;  ///< With no leading zeros, other than zero's own.
};

[[nodiscard]] Digits digits_of(ByteSpan integer);
/// Stores the digits, followed by so many zeros. They must fit.
void store_digits(bool is_negative, std::string_view digits, std::size_t zeros, std::span<std::byte> integer) noexcept;
/// Such as "-0.125", with as many digits after the point as the scale says.
[[nodiscard]] std::string decimal_text(ByteSpan integer, std::int32_t scale);

}  // namespace brine::tables::detail
