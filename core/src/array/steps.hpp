#pragma once

// The loops that conversions are chained from. Every number passes through one of five wide types, so that there is
// no loop for each pair of dtypes.

#include <brine/detail/compiler.hpp>
#include <brine/dtype.hpp>
#include <brine/internal/endian.hpp>

namespace brine::detail {

/// Turns `count` items into as many others. Neither side need be aligned, and the two do not overlap.
using Step = void (*)(const std::byte* input, std::byte* output, std::size_t count);

/// The step that applies `function` to each item.
template <class From, auto function>
void map_items(const std::byte* BRINE_RESTRICT input, std::byte* BRINE_RESTRICT output, std::size_t count) {
  using To = decltype(function(From{}));
  for (std::size_t i = 0; i < count; ++i) {
    store_little(output + i * sizeof(To), function(load_little<From>(input + i * sizeof(From))));
  }
}

/// The one of int32, int64, uint64, float32 and float64 that holds every value of a real dtype.
[[nodiscard]] DType wide_dtype(DType real) noexcept;

// These give null where there is nothing to do.

/// From a real dtype to its `wide_dtype`.
[[nodiscard]] Step widen_step(DType real) noexcept;
/// From a wide dtype to bool, an integer, float32 or float64. It throws for a number that does not fit.
[[nodiscard]] Step cast_step(DType wide, DType target) noexcept;
/// From float32 to a smaller float.
[[nodiscard]] Step encode_step(DType target) noexcept;
[[nodiscard]] Step swap_step(std::size_t size) noexcept;

/// Negates integers, wrapping around, or floats of at least 16 bits. Null for other dtypes, as in PyTorch.
[[nodiscard]] Step negate_step(DType real) noexcept;
[[nodiscard]] Step normalize_bool_step() noexcept;

// Here an item is a whole complex number.

[[nodiscard]] Step conjugate_step(std::size_t part_size) noexcept;
/// Gives each real number an imaginary part of zero.
[[nodiscard]] Step to_complex_step(std::size_t part_size) noexcept;
/// Takes the real parts of pairs of float32 or float64. It throws if an imaginary part is not zero.
[[nodiscard]] Step real_part_step(DType wide) noexcept;
/// Joins pairs of bools with "or".
[[nodiscard]] Step either_part_step() noexcept;

}  // namespace brine::detail
