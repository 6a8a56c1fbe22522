#include "numpy/extension_types.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace brine::detail {
namespace {

constexpr std::array ml_dtypes{
    ExtensionType{"bfloat16", 'f', DType::bfloat16},
    ExtensionType{"float8_e4m3fn", 'f', DType::float8_e4m3fn},
    ExtensionType{"float8_e4m3fnuz", 'f', DType::float8_e4m3fnuz},
    ExtensionType{"float8_e5m2", 'f', DType::float8_e5m2},
    ExtensionType{"float8_e5m2fnuz", 'f', DType::float8_e5m2fnuz},
    ExtensionType{"float8_e8m0fnu", 'f', DType::float8_e8m0fnu},
    ExtensionType{"complex32", 'c', DType::complex32},
    ExtensionType{"bcomplex32", 'c', DType::bcomplex32},
    ExtensionType{"float8_e3m4", 'f', {}, {true, 3, 4, 3, FloatSpecials::ieee}},
    ExtensionType{"float8_e4m3", 'f', {}, {true, 4, 3, 7, FloatSpecials::ieee}},
    ExtensionType{"float8_e4m3b11fnuz", 'f', {}, {true, 4, 3, 11, FloatSpecials::nan_for_minus_zero}},
    ExtensionType{"float8_e5m3fnu", 'f', {}, {false, 5, 3, 15, FloatSpecials::nan_for_all_ones}},
    ExtensionType{"float6_e2m3fn", 'f', {}, {true, 2, 3, 1}},
    ExtensionType{"float6_e3m2fn", 'f', {}, {true, 3, 2, 3}},
    ExtensionType{"float4_e2m1fn", 'f', {}, {true, 2, 1, 1}},
    ExtensionType{"int1", 'i', {}, {true, 0, 1}},
    ExtensionType{"int2", 'i', {}, {true, 0, 2}},
    ExtensionType{"int4", 'i', {}, {true, 0, 4}},
    ExtensionType{"uint1", 'u', {}, {false, 0, 1}},
    ExtensionType{"uint2", 'u', {}, {false, 0, 2}},
    ExtensionType{"uint4", 'u', {}, {false, 0, 4}},
};

int bits_of(unsigned code, int first, int count) noexcept {
  return static_cast<int>(code >> first & ((1U << count) - 1));
}

float narrow_integer(const NarrowFormat& format, unsigned code) noexcept {
  const bool is_negative = format.is_signed && bits_of(code, format.low_bits - 1, 1) != 0;
  return static_cast<float>(bits_of(code, 0, format.low_bits) - (is_negative ? 1 << format.low_bits : 0));
}

float narrow_float(const NarrowFormat& format, unsigned code) noexcept {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const int mantissa = bits_of(code, 0, format.low_bits);
  const int exponent = bits_of(code, format.low_bits, format.exponent_bits);
  const float sign = bits_of(code, format.low_bits + format.exponent_bits, 1) != 0 ? -1 : 1;
  if (format.specials == FloatSpecials::nan_for_minus_zero && code == 0x80) return nan;
  if (format.specials == FloatSpecials::nan_for_all_ones && code == 0xFF) return nan;
  if (format.specials == FloatSpecials::ieee && exponent == (1 << format.exponent_bits) - 1) {
    return mantissa != 0 ? nan : sign * std::numeric_limits<float>::infinity();
  }
  const int significand = exponent == 0 ? mantissa : mantissa + (1 << format.low_bits);
  return sign * std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - format.bias - format.low_bits);
}

}  // namespace

std::span<const ExtensionType> extension_types() noexcept { return ml_dtypes; }

const ExtensionType* find_extension_type(std::string_view name) noexcept {
  const auto found = std::ranges::find(ml_dtypes, name, &ExtensionType::name);
  return found == ml_dtypes.end() ? nullptr : &*found;
}

void widen_narrow(const NarrowFormat& format, std::span<const std::byte> codes, std::span<float> values) noexcept {
  std::ranges::transform(codes, values.begin(), [&](std::byte code) {
    const auto bits = std::to_integer<unsigned>(code);
    return format.exponent_bits == 0 ? narrow_integer(format, bits) : narrow_float(format, bits);
  });
}

}  // namespace brine::detail
