#pragma once

#include <brine/detail/small_floats.hpp>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

namespace brine {

/// The element type of a tensor or a numeric array. The numbers are stable, and are those of PyTorch's `ScalarType`.
enum class DType {
  unknown = -1,  ///< Of a tensor whose dtype brine does not know. Such a tensor cannot be read.
  uint8 = 0,
  int8 = 1,
  int16 = 2,
  int32 = 3,
  int64 = 4,
  float16 = 5,
  float32 = 6,
  float64 = 7,
  complex32 = 8,  ///< Two float16.
  complex64 = 9,
  complex128 = 10,
  boolean = 11,  ///< Named "bool".
  qint8 = 12,
  quint8 = 13,
  qint32 = 14,
  bfloat16 = 15,
  quint4x2 = 16,  ///< Two elements share a byte, low bits first.
  quint2x4 = 17,  ///< Four elements share a byte, low bits first.
  bits1x8 = 18,
  bits2x4 = 19,
  bits4x2 = 20,
  bits8 = 21,
  bits16 = 22,
  float8_e5m2 = 23,
  float8_e4m3fn = 24,
  float8_e5m2fnuz = 25,
  float8_e4m3fnuz = 26,
  uint16 = 27,
  uint32 = 28,
  uint64 = 29,
  float8_e8m0fnu = 44,
  float4_e2m1fn_x2 = 45,  ///< One element is a byte that holds two numbers, low bits first.
  bcomplex32 = 46,        ///< Two bfloat16.
};

enum class DTypeKind {
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  complex,
  quantized,  ///< Integers that need a scale and a zero point.
  opaque,     ///< The bits types and float4_e2m1fn_x2, which PyTorch does not convert either.
};

/// PyTorch's name without "torch.", such as "float32".
[[nodiscard]] std::string_view name_of(DType dtype) noexcept;
/// The dtype with this name, or with an alias: PyTorch's, such as "half" and "long", or "fp16", "bf16", "fp32", "fp64".
[[nodiscard]] std::optional<DType> find_dtype(std::string_view name) noexcept;
/// All but `unknown`.
[[nodiscard]] std::span<const DType> all_dtypes() noexcept;

[[nodiscard]] DTypeKind kind_of(DType dtype) noexcept;
/// The bytes of one element; 1 where elements share a byte.
[[nodiscard]] std::size_t item_size(DType dtype) noexcept;
/// The bytes of `count` elements side by side. An overflow is `ErrorCode::out_of_range`.
[[nodiscard]] std::uint64_t size_bytes(DType dtype, std::uint64_t count);

/// For a number of `threads` that may copy and convert elements. 0 and 1 both mean the calling thread alone.
inline constexpr unsigned all_cores = ~0U;

/// An element of 16 bits. It converts to `float` by itself, and from one when asked, rounding as PyTorch does.
template <class Codec>
class SmallFloat {
 public:
  SmallFloat() = default;
  constexpr explicit SmallFloat(float number) noexcept : bits_(Codec::encode(number)) {}

  constexpr operator float() const noexcept { return Codec::decode(bits_); }
  [[nodiscard]] constexpr std::uint16_t bits() const noexcept { return bits_; }

 private:
  std::uint16_t bits_;
};

using Float16 = SmallFloat<detail::Float16Codec>;
using BFloat16 = SmallFloat<detail::BFloat16Codec>;

/// A C++ type that holds the elements of some dtype.
template <class T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double> ||
                  std::same_as<T, Float16> || std::same_as<T, BFloat16> || std::same_as<T, std::complex<float>> ||
                  std::same_as<T, std::complex<double>>;

/// The dtype whose elements are `T`.
template <Element T>
inline constexpr DType dtype_of = [] {
  using enum DType;
  if (std::same_as<T, bool>) return boolean;
  if (std::same_as<T, Float16>) return float16;
  if (std::same_as<T, BFloat16>) return bfloat16;
  if (std::floating_point<T>) return sizeof(T) == 4 ? float32 : float64;
  if (!std::integral<T>) return sizeof(T) == 8 ? complex64 : complex128;
  if (std::is_signed_v<T>) return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
}();

}  // namespace brine
