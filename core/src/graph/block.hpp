#pragma once

#include <cstddef>
#include <utility>

namespace brine::detail {

/// Uninitialised memory: from the heap when it is small, so that a small load makes no system call, else whole pages.
class Block {
 public:
  Block() = default;
  explicit Block(std::size_t size);
  Block(Block&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Block& operator=(Block&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Block() {
    if (data_ != nullptr) release();
  }

  /// Keeps the content, and may move it.
  void grow(std::size_t size);

  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  /// At least what was asked for.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  void release() noexcept;

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace brine::detail
