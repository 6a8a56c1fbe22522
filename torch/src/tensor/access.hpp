#pragma once

#include <brine/pytorch/state_dict.hpp>

namespace brine::detail {

using pytorch::Storage;
using pytorch::Tensor;

/// The way behind the public classes.
struct TensorAccess {
  static Storage wrap(std::shared_ptr<const StorageData> data) noexcept { return Storage(std::move(data)); }
  static Tensor wrap(std::shared_ptr<const TensorData> data) noexcept { return Tensor(std::move(data)); }
  /// Gives the later ones of equal names "#2", "#3"...
  static pytorch::StateDict with_distinct_names(std::vector<pytorch::NamedTensor> tensors, std::size_t hidden,
                                                std::vector<std::string> notes = {}) {
    return {std::move(tensors), hidden, pytorch::StateDict::Repeats::number, std::move(notes)};
  }
  static const StorageData& data(const Storage& storage) noexcept { return *storage.data_; }
  static std::weak_ptr<const TensorData> weak(const Tensor& tensor) noexcept { return tensor.data_; }
  static const TensorData& data(const Tensor& tensor) noexcept { return *tensor.data_; }
};

}  // namespace brine::detail
