#pragma once

#include <brine/internal/fail.hpp>
#include <brine/pytorch/tensor.hpp>

namespace brine::detail {

using pytorch::Storage;
using pytorch::Tensor;

/// The way behind the public classes.
struct TensorAccess {
  static Storage wrap(std::shared_ptr<const StorageData> data) noexcept { return Storage(std::move(data)); }
  static Tensor wrap(std::shared_ptr<const TensorData> data) noexcept { return Tensor(std::move(data)); }
  static const StorageData& data(const Storage& storage) noexcept { return *storage.data_; }
  static std::weak_ptr<const TensorData> weak(const Tensor& tensor) noexcept { return tensor.data_; }
  static const TensorData& data(const Tensor& tensor) noexcept { return *tensor.data_; }
};

/// Runs `action`, and names a tensor in an `Error` that it throws.
template <class Action>
decltype(auto) for_tensor(std::string_view name, Action&& action) {
  return located([&] { return Location{.tensor = std::string(name)}; }, action);
}

}  // namespace brine::detail
