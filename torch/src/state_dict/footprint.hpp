#pragma once

#include <brine/pytorch/tensor.hpp>

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace brine::detail {

/// Which elements of which storage a tensor shows, whatever their order and shape. Tied tensors have the same one.
struct Footprint {
  std::uintptr_t owner;
  DType dtype;
  std::int64_t offset = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs{};  ///< Stride and length, innermost first.

  auto operator<=>(const Footprint&) const = default;
};

[[nodiscard]] Footprint footprint_of(const pytorch::Tensor& tensor);

}  // namespace brine::detail
