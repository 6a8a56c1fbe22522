#pragma once

// Memory for tables with a row for each of a file's tensors or members. In a new process, touching the heap's pages
// for the first time costs more than filling them, so a large table gets huge pages.

#include <brine/detail/sizes.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace brine::detail {

/// From the heap when it is small, else whole pages.
[[nodiscard]] void* allocate_large(std::size_t size);
void free_large(void* memory, std::size_t size) noexcept;

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  LargeAllocator(LargeAllocator<Other> /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) { return static_cast<T*>(allocate_large(to_size(count, sizeof(T)))); }
  void deallocate(T* items, std::size_t count) noexcept { free_large(items, count * sizeof(T)); }
  friend bool operator==(LargeAllocator, LargeAllocator) = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

/// Makes many shared objects in few allocations. Those of one batch live as long as any of them.
template <class T>
class Batches {
 public:
  template <class... Args>
  [[nodiscard]] std::shared_ptr<T> make(Args&&... args) {
    if (!batch_ || used_ == batch_->size()) {
      constexpr std::size_t largest = (std::size_t{2} << 20U) / sizeof(std::optional<T>);
      batch_ = std::make_shared<Batch>(std::clamp<std::size_t>(8 * used_, 4, largest));
      used_ = 0;
    }
    return {batch_, &(*batch_)[used_++].emplace(std::forward<Args>(args)...)};
  }

 private:
  using Batch = LargeVector<std::optional<T>>;

  std::shared_ptr<Batch> batch_;
  std::size_t used_ = 0;
};

}  // namespace brine::detail
