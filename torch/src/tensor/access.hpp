#pragma once

#include <brine/pytorch/tensor.hpp>

namespace brine::detail {

/// The way behind the public classes.
struct TensorAccess {
  static pytorch::Storage wrap(std::shared_ptr<const StorageData> data) noexcept {
    return pytorch::Storage(std::move(data));
  }
  static pytorch::Tensor wrap(std::shared_ptr<const TensorData> data) noexcept {
    return pytorch::Tensor(std::move(data));
  }
  static const StorageData& data(const pytorch::Storage& storage) noexcept { return *storage.data_; }
  static const TensorData& data(const pytorch::Tensor& tensor) noexcept { return *tensor.data_; }
};

}  // namespace brine::detail
