#include "decode/tape.hpp"

#include "base/guard.hpp"

#include <brine/internal/fail.hpp>

#include <algorithm>

namespace brine::detail {

void Tape::forget_before(std::uint64_t offset) {
  if (offset - first_ < held_.size() / 2) return;  // each byte is moved at most once
  held_.erase(0, offset - first_);
  first_ = offset;
}

std::size_t Tape::read(std::span<std::byte> room) {
  if (ends_at(position_)) return 0;
  const std::size_t count = std::min<std::uint64_t>(room.size(), size() - position_);
  std::ranges::copy(between(position_, position_ + count), room.begin());
  position_ += count;
  return count;
}

bool Tape::receive() {
  if (has_ended_) return false;
  const std::span room = std::as_writable_bytes(std::span(block_));
  const std::size_t count = guarded(ErrorCode::io, "the reader", [&] { return stream_(room); });
  if (count > room.size()) fail(ErrorCode::invalid_argument, "the reader returned more than it was asked for");
  held_.append(block_, 0, count);
  has_ended_ = count == 0;
  return !has_ended_;
}

}  // namespace brine::detail
