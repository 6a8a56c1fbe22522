#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/tensor.hpp>

#include <unordered_map>

namespace brine::detail {

/// Gives views new storages, which hold no element that none of them shows. Views that have an element in common go
/// on sharing it; where that needs gaps, the gaps are zeros.
class Trimming {
 public:
  /// Leaves every view as it is.
  Trimming() = default;
  Trimming(std::span<const pytorch::Tensor> views, Budget& budget);

  [[nodiscard]] bool empty() const noexcept { return views_.empty(); }
  /// The view with its new storage, offset and strides, or else itself.
  [[nodiscard]] const pytorch::Tensor& view_for(const pytorch::Tensor& view) const;

 private:
  std::unordered_map<const void*, pytorch::Tensor> views_;
};

}  // namespace brine::detail
