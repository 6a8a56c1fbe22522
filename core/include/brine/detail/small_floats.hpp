#pragma once

// The floats of 8 and 16 bits, to and from float32. Each rounds and overflows as PyTorch does.

#include <bit>
#include <cstdint>

namespace brine::detail {

inline constexpr std::uint32_t float_sign = 0x80000000;
inline constexpr std::uint32_t float_infinity = 0x7F800000;
inline constexpr std::uint32_t float_nan = 0x7FC00000;

constexpr std::uint32_t bits_of(float number) noexcept { return std::bit_cast<std::uint32_t>(number); }
constexpr float float_of(std::uint32_t bits) noexcept { return std::bit_cast<float>(bits); }

/// Drops the low bits, rounding to nearest with ties to even.
constexpr std::uint32_t round_off(std::uint32_t bits, int dropped) noexcept {
  return (bits + (1U << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
}

/// The finite, unsigned part of a format with subnormals.
template <int mantissa_bits, int bias>
struct Magnitude {
  static constexpr int dropped = 23 - mantissa_bits;
  static constexpr std::uint32_t rebias = std::uint32_t{127 - bias} << 23;
  static constexpr std::uint32_t least_normal = rebias + (1U << 23);

  static constexpr std::uint32_t decode(std::uint32_t code) noexcept {
    constexpr float least_subnormal = float_of(least_normal - (std::uint32_t{mantissa_bits} << 23));
    if (code >> mantissa_bits == 0) return bits_of(static_cast<float>(code) * least_subnormal);
    return (code << dropped) + rebias;
  }

  /// A number that is too large gives a code beyond the format's.
  static constexpr std::uint32_t encode(std::uint32_t magnitude) noexcept {
    // The last bit of this sum is worth the least subnormal, so the addition itself does the rounding.
    constexpr std::uint32_t anchor = least_normal + (std::uint32_t{dropped} << 23);
    if (magnitude < least_normal) return bits_of(float_of(magnitude) + float_of(anchor)) - anchor;
    return round_off(magnitude - rebias, dropped);
  }
};

/// NaNs keep their payload and become quiet, as with the F16C instructions.
struct Float16Codec {
  using Code = std::uint16_t;
  using Finite = Magnitude<10, 15>;
  static constexpr std::uint32_t infinity = 0x7C00;

  static constexpr float decode(Code code) noexcept {
    const std::uint32_t sign = (code & 0x8000U) << 16;
    const std::uint32_t magnitude = code & 0x7FFFU;
    if (magnitude < infinity) return float_of(sign | Finite::decode(magnitude));
    return float_of(sign | (magnitude == infinity ? float_infinity : float_nan | magnitude << 13));
  }

  static constexpr Code encode(float number) noexcept {
    const std::uint32_t sign = (bits_of(number) & float_sign) >> 16;
    const std::uint32_t magnitude = bits_of(number) & ~float_sign;
    if (magnitude > float_infinity) return static_cast<Code>(sign | 0x7E00 | ((magnitude >> 13) & 0x3FF));
    const std::uint32_t code = Finite::encode(magnitude);
    return static_cast<Code>(sign | (code < infinity ? code : infinity));
  }
};

struct BFloat16Codec {
  using Code = std::uint16_t;
  static constexpr Code nan = 0x7FC0;

  static constexpr float decode(Code code) noexcept { return float_of(std::uint32_t{code} << 16); }
  static constexpr Code encode(float number) noexcept {
    return (bits_of(number) & ~float_sign) > float_infinity ? nan : static_cast<Code>(round_off(bits_of(number), 16));
  }
};

/// A float8 with a negative zero. `overflow` is the code for numbers above `largest`: infinity, or `largest` again.
template <int mantissa_bits, int bias, std::uint32_t largest, std::uint32_t overflow>
struct SignedZeroFloat8 {
  using Code = std::uint8_t;
  using Finite = Magnitude<mantissa_bits, bias>;

  static constexpr float decode(Code code) noexcept {
    const std::uint32_t sign = (code & 0x80U) << 24;
    const std::uint32_t magnitude = code & 0x7FU;
    if (magnitude <= largest) return float_of(sign | Finite::decode(magnitude));
    return float_of(sign | (magnitude == overflow ? float_infinity : float_nan));
  }

  static constexpr Code encode(float number) noexcept {
    const std::uint32_t sign = (bits_of(number) & float_sign) >> 24;
    const std::uint32_t magnitude = bits_of(number) & ~float_sign;
    if (magnitude > float_infinity) return static_cast<Code>(sign | 0x7F);
    const std::uint32_t code = Finite::encode(magnitude);
    return static_cast<Code>(sign | (code <= largest ? code : overflow));
  }
};

/// A float8 with no infinity, whose one NaN takes the place of negative zero.
template <int mantissa_bits, int bias>
struct UnsignedZeroFloat8 {
  using Code = std::uint8_t;
  using Finite = Magnitude<mantissa_bits, bias>;
  static constexpr Code nan = 0x80;

  static constexpr float decode(Code code) noexcept {
    return float_of(code == nan ? float_nan : (code & 0x80U) << 24 | Finite::decode(code & 0x7FU));
  }

  static constexpr Code encode(float number) noexcept {
    const std::uint32_t code = Finite::encode(bits_of(number) & ~float_sign);
    if (code > 0x7F) return nan;
    return static_cast<Code>(code == 0 ? 0 : (bits_of(number) & float_sign) >> 24 | code);
  }
};

using Float8E5M2 = SignedZeroFloat8<2, 15, 0x7B, 0x7C>;
using Float8E4M3fn = SignedZeroFloat8<3, 7, 0x7E, 0x7E>;
using Float8E5M2fnuz = UnsignedZeroFloat8<2, 16>;
using Float8E4M3fnuz = UnsignedZeroFloat8<3, 8>;

/// Powers of two alone: no sign and no zero. Ties round up.
struct Float8E8M0fnu {
  using Code = std::uint8_t;
  static constexpr Code nan = 0xFF;
  static constexpr std::uint32_t least = 0x00400000;  // 2^-127, a subnormal float32

  static constexpr float decode(Code code) noexcept {
    if (code == nan) return float_of(float_nan);
    return float_of(code == 0 ? least : std::uint32_t{code} << 23);
  }

  static constexpr Code encode(float number) noexcept {
    const std::uint32_t magnitude = bits_of(number) & ~float_sign;
    if (magnitude >= float_infinity) return nan;
    return magnitude <= least ? Code{0} : static_cast<Code>((magnitude + least) >> 23);
  }
};

}  // namespace brine::detail
