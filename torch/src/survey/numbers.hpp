#pragma once

// The elements of any dtype as the real numbers that statistics are taken of.

#include <brine/pytorch/stats.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>

#include "survey/moments.hpp"
#include "survey/pieces.hpp"

namespace brine::detail {

/// How many numbers one element stands for. A bits type has no meaning, and so none.
[[nodiscard]] inline std::uint64_t numbers_per_element(DType dtype) noexcept {
  return dtype == DType::float4_e2m1fn_x2 ? 2 : kind_of(dtype) == DTypeKind::opaque ? 0 : 1;
}

[[nodiscard]] inline bool is_integral(DType dtype) noexcept {
  const DTypeKind kind = kind_of(dtype);
  return kind == DTypeKind::boolean || kind == DTypeKind::signed_integer || kind == DTypeKind::unsigned_integer;
}

/// Calls `take` with blocks of the numbers, as a span of the first of float, double, int64 and uint64 that is exact.
template <class Take>
void for_each_block(ByteSpan elements, DType dtype, Take take) {
  const auto in_blocks = [&]<class T>(std::type_identity<T>, auto convert) {
    alignas(64) std::array<T, Moments::block_size> block;
    const std::size_t step = block.size() / numbers_per_element(dtype) * item_size(dtype);
    for (std::size_t at = 0; at < elements.size(); at += step) {
      take(convert(elements.subspan(at, std::min(step, elements.size() - at)), std::span<T>(block)));
    }
  };
  const auto widened = [&](ByteSpan part, auto block) { return widen(part, dtype, block); };
  const auto magnitudes = [&](ByteSpan part, std::span<double> block) {
    std::vector<std::complex<double>> points(part.size() / item_size(dtype));
    std::ranges::transform(widen(part, dtype, std::span(points)), block.begin(), [](std::complex<double> point) {
      if (std::isnan(point.real()) || std::isnan(point.imag())) return std::numeric_limits<double>::quiet_NaN();
      const bool is_finite = std::isfinite(point.real()) && std::isfinite(point.imag());
      return is_finite ? std::min(std::abs(point), std::numeric_limits<double>::max()) : std::abs(point);
    });
    return block.first(points.size());
  };
  const auto unpacked = [](ByteSpan part, std::span<float> block) {
    static constexpr float e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6};
    for (std::size_t i = 0; i < 2 * part.size(); ++i) {
      block[i] = e2m1[std::to_integer<unsigned>(part[i / 2] >> (i % 2 * 4)) & 15U];
    }
    return block.first(2 * part.size());
  };

  if (kind_of(dtype) == DTypeKind::complex) return in_blocks(std::type_identity<double>(), magnitudes);
  switch (dtype) {
    case DType::float4_e2m1fn_x2: return in_blocks(std::type_identity<float>(), unpacked);
    case DType::int64: return in_blocks(std::type_identity<std::int64_t>(), widened);
    case DType::uint64: return in_blocks(std::type_identity<std::uint64_t>(), widened);
    case DType::int32:
    case DType::uint32:
    case DType::float64: return in_blocks(std::type_identity<double>(), widened);
    default: return in_blocks(std::type_identity<float>(), widened);
  }
}

}  // namespace brine::detail
