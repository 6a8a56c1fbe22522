#pragma once

#include "graph/block.hpp"

#include <brine/detail/budget.hpp>
#include <brine/detail/compiler.hpp>
#include <brine/detail/sizes.hpp>

#include <cstring>
#include <span>
#include <type_traits>

namespace brine::detail {

/// A stack for work in progress. Unlike a vector it starts without allocating, grows without copying once it is large,
/// and counts against the memory limit.
template <class T, std::size_t inline_capacity = 64>
class Scratch {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Scratch(Account& memory) noexcept : memory_(memory) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { memory_.refund(charged_); }

  BRINE_ALWAYS_INLINE void push(T item) {
    if (end_ == limit_) [[unlikely]] {
      grow();
    }
    *end_++ = item;
  }
  T pop() noexcept { return *--end_; }
  void truncate(std::size_t size) noexcept { end_ = begin_ + size; }

  [[nodiscard]] std::size_t size() const noexcept { return end_ - begin_; }
  [[nodiscard]] bool empty() const noexcept { return end_ == begin_; }
  [[nodiscard]] T& top() noexcept { return end_[-1]; }
  [[nodiscard]] T& operator[](std::size_t index) noexcept { return begin_[index]; }
  [[nodiscard]] std::span<T> from(std::size_t index) noexcept { return {begin_ + index, end_}; }

 private:
  BRINE_NEVER_INLINE void grow() {
    const std::size_t count = size();
    const std::size_t bytes = to_size(count < (1U << 20U) ? count * 4 : count + count / 2, sizeof(T));
    memory_.spend(bytes - charged_);
    charged_ = bytes;
    const bool was_inline = block_.data() == nullptr;
    block_.grow(bytes);
    if (was_inline) std::memcpy(block_.data(), inline_, sizeof inline_);
    begin_ = reinterpret_cast<T*>(block_.data());
    end_ = begin_ + count;
    limit_ = begin_ + bytes / sizeof(T);
  }

  T* begin_ = reinterpret_cast<T*>(inline_);
  T* end_ = begin_;
  T* limit_ = begin_ + inline_capacity;
  Account& memory_;
  std::size_t charged_ = 0;
  Block block_;
  alignas(T) std::byte inline_[inline_capacity * sizeof(T)];
};

}  // namespace brine::detail
