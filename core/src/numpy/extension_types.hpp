#pragma once

// The number types that the package ml_dtypes adds to NumPy, for JAX and others.

#include <brine/dtype.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace brine::detail {

/// What the codes at the ends of a small float's range mean.
enum class FloatSpecials {
  none,
  ieee,  ///< The largest exponent is infinity or NaN.
  nan_for_minus_zero,
  nan_for_all_ones,
};

/// A number in the low bits of one byte.
struct NarrowFormat {
  bool is_signed = true;
  int exponent_bits = 0;  ///< None for an integer.
  int low_bits = 0;       ///< Of the mantissa, or of the whole integer.
  int bias = 0;
  FloatSpecials specials = FloatSpecials::none;
};

struct ExtensionType {
  std::string_view name;
  char letter;                 ///< NumPy's for the same kind of number.
  std::optional<DType> dtype;  ///< If tensors have it. Otherwise it is narrow.
  NarrowFormat narrow{};

  [[nodiscard]] std::size_t item_size() const noexcept { return dtype ? brine::item_size(*dtype) : 1; }
};

inline constexpr std::string_view extension_module = "ml_dtypes";

[[nodiscard]] std::span<const ExtensionType> extension_types() noexcept;
[[nodiscard]] const ExtensionType* find_extension_type(std::string_view name) noexcept;

/// The values of narrow numbers, which a float holds exactly.
void widen_narrow(const NarrowFormat& format, std::span<const std::byte> codes, std::span<float> values) noexcept;

}  // namespace brine::detail
