#include "io/growing_buffer.hpp"

#include <algorithm>
#include <new>

namespace brine::detail {

std::span<std::byte> GrowingBuffer::spare(std::size_t wanted) {
  if (wanted > PTRDIFF_MAX - size_) throw std::bad_alloc();
  if (wanted > capacity_ - size_) resize_block(std::max(size_ + wanted, capacity_ + capacity_ / 2));
  return {block_.get() + size_, capacity_ - size_};
}

void GrowingBuffer::append(ByteSpan bytes) {
  std::ranges::copy(bytes, spare(bytes.size()).begin());
  keep(bytes.size());
}

Buffer GrowingBuffer::finish() && {
  if (size_ == 0) return {};
  if (size_ < capacity_) resize_block(size_);
  const ByteSpan content(block_.get(), size_);
  return {content, std::shared_ptr<std::byte>(std::move(block_))};
}

void GrowingBuffer::resize_block(std::size_t capacity) {
  std::byte* const old = block_.release();
  auto* const resized = static_cast<std::byte*>(std::realloc(old, capacity));
  block_.reset(resized != nullptr ? resized : old);
  if (resized == nullptr) throw std::bad_alloc();
  capacity_ = capacity;
}

}  // namespace brine::detail
