#pragma once

#include <brine/buffer.hpp>

#include <cstdlib>
#include <memory>

namespace brine::detail {

/// Collects bytes of unknown length. Unlike a vector it touches no memory ahead of them, and large blocks grow by
/// remapping, so the peak is the content and not three times that.
class GrowingBuffer {
 public:
  /// At least `wanted` writable bytes after the content. `keep` makes the first of them content.
  [[nodiscard]] std::span<std::byte> spare(std::size_t wanted);
  void keep(std::size_t count) noexcept { size_ += count; }
  void append(ByteSpan bytes);
  [[nodiscard]] ByteSpan content() const noexcept { return {block_.get(), size_}; }

  [[nodiscard]] Buffer finish() &&;

 private:
  struct Free {
    void operator()(std::byte* block) const noexcept { std::free(block); }
  };
  void resize_block(std::size_t capacity);

  std::unique_ptr<std::byte, Free> block_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace brine::detail
