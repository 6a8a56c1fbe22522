#include "state_dict/sharing.hpp"

#include <algorithm>

#include "tensor/tensor_data.hpp"

namespace brine::detail {

const void* owner_of(const Tensor& tensor) noexcept {
  const TensorData& data = data_of(tensor);
  return data.storage && data.count > 0 ? data.storage->identity() : tensor.identity();
}

Footprint footprint_of(const Tensor& tensor) {
  Footprint footprint{reinterpret_cast<std::uintptr_t>(owner_of(tensor)), tensor.dtype()};
  if (owner_of(tensor) == tensor.identity()) return footprint;
  footprint.offset = tensor.storage_offset();
  decltype(footprint.runs) axes;
  for (std::size_t i = 0; i < tensor.shape().size(); ++i) {
    if (tensor.shape()[i] > 1) axes.emplace_back(tensor.strides()[i], tensor.shape()[i]);
  }
  std::ranges::sort(axes);
  // These products cannot overflow: the view was checked against its storage.
  for (const auto& [stride, length] : axes) {
    auto& runs = footprint.runs;
    if (!runs.empty() && runs.back().first * runs.back().second == stride) {
      runs.back().second *= length;
    } else {
      runs.emplace_back(stride, length);
    }
  }
  return footprint;
}

TieKey::TieKey(const Tensor& tensor) : owner(reinterpret_cast<std::uintptr_t>(tensor.identity())) {
  if (!data_of(tensor).is_plain() || tensor.element_count() == 0) return;
  owner = reinterpret_cast<std::uintptr_t>(tensor.storage()->identity());
  description = {static_cast<std::int64_t>(tensor.dtype()), tensor.storage_offset(), tensor.is_conj(), tensor.is_neg()};
  description.insert(description.end(), data_of(tensor).dims.begin(), data_of(tensor).dims.end());
}

std::unordered_set<const void*> parts_of_wrappers(const pytorch::StateDict& tensors,
                                                  const std::function<bool(const Tensor&)>& is_meant) {
  std::unordered_set<const void*> parts;
  std::unordered_set<const void*> wrappers;
  for (const auto& [name, tensor] : tensors) {
    if (!is_wrapper_subclass(tensor) || (is_meant && !is_meant(tensor)) || !wrappers.insert(tensor.identity()).second)
      continue;
    for (const void* part : inner_tensors(tensor)) parts.insert(part);
  }
  return parts;
}

}  // namespace brine::detail
