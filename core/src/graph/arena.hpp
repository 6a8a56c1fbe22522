#pragma once

#include "graph/memory.hpp"
#include "graph/poison.hpp"

#include <brine/detail/budget.hpp>
#include <brine/detail/compiler.hpp>
#include <brine/detail/sizes.hpp>

#include <new>
#include <string_view>

namespace brine::detail {

/// Hands out a document's memory by bumping a pointer. A large allocation gets a block of its own, which lets it grow
/// without a copy.
class Arena {
 public:
  Arena(Memory& memory, Account& budget) noexcept
      : next_(std::begin(memory.first_block)), end_(std::end(memory.first_block)), memory_(memory), budget_(budget) {
    poison(next_, sizeof memory.first_block);
  }

  /// Uninitialised, and aligned to 8 bytes.
  [[nodiscard]] BRINE_ALWAYS_INLINE void* allocate(std::size_t size) {
    if (size >= large || size + red_zone > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      return allocate_elsewhere(size);
    }
    unpoison(next_, size);
    return std::exchange(next_, next_ + padded(size));
  }

  template <class T>
  [[nodiscard]] BRINE_ALWAYS_INLINE T* array(std::uint64_t count) {
    return static_cast<T*>(allocate(to_size(count, sizeof(T))));
  }

  template <class T, class... Args>
  [[nodiscard]] BRINE_ALWAYS_INLINE T* make(Args... args) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return new (allocate(sizeof(T))) T{args...};
  }

  /// A larger array with the same content. A small old one stays readable; a large one is gone.
  template <class T>
  [[nodiscard]] T* grow(T* old, std::size_t count, std::uint64_t new_count) {
    return static_cast<T*>(grow_bytes(old, count * sizeof(T), to_size(new_count, sizeof(T))));
  }

  /// Gives back an allocation of this size, if it is large enough for that to matter.
  void release(void* allocation, std::size_t size) noexcept;

  [[nodiscard]] std::string_view copy(std::string_view text);

 private:
  static constexpr std::size_t large = std::size_t{2} << 20U;

  static constexpr std::size_t padded(std::size_t size) noexcept { return (size + red_zone + 7) & ~std::size_t{7}; }
  void* allocate_elsewhere(std::size_t size);
  void* grow_bytes(void* old, std::size_t size, std::size_t new_size);
  Block& add_block(std::size_t size);
  Block& block_at(const void* start) noexcept;

  std::byte* next_;
  std::byte* end_;
  std::size_t next_block_size_ = std::size_t{8} << 10U;
  Memory& memory_;
  Account& budget_;
};

}  // namespace brine::detail
