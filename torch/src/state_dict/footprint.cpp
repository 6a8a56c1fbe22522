#include "state_dict/footprint.hpp"

#include <algorithm>

namespace brine::detail {

Footprint footprint_of(const pytorch::Tensor& tensor) {
  const std::optional<pytorch::Storage> storage = tensor.storage();
  if (!storage || tensor.element_count() == 0) {
    return {reinterpret_cast<std::uintptr_t>(tensor.identity()), tensor.dtype()};
  }
  Footprint footprint{reinterpret_cast<std::uintptr_t>(storage->identity()), tensor.dtype(), tensor.storage_offset()};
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

}  // namespace brine::detail
