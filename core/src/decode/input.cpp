#include "decode/input.hpp"

#include "base/guard.hpp"

#include <brine/detail/sizes.hpp>

#include <algorithm>

namespace brine::detail {

Input::Input(std::string_view bytes, Graph& graph) noexcept
    : next_(bytes.data()),
      end_(bytes.data() + bytes.size()),
      origin_(reinterpret_cast<std::uintptr_t>(next_)),
      input_end_(end_),
      graph_(graph) {
  graph.input_size = bytes.size();
}

Input::Input(const Reader& stream, Graph& graph) noexcept : stream_(&stream), graph_(graph) {}

void Input::open_frame(std::uint64_t size) {
  if (is_in_frame_ && available() != 0) fail(ErrorCode::malformed, "a frame starts before the previous one has ended");
  if (size > available()) refill(size);
  end_ = next_ + size;
  is_in_frame_ = true;
}

void Input::close_frame() noexcept {
  if (!std::exchange(is_in_frame_, false)) return;
  next_ = end_;
  if (stream_ == nullptr) end_ = input_end_;
}

void Input::leave_frame() {
  if (is_in_frame_ && available() != 0) fail(ErrorCode::malformed, "an argument runs past the end of its frame");
  close_frame();
}

void Input::refill(std::uint64_t size) {
  leave_frame();
  if (stream_ != nullptr) read_stream(size);
  if (size <= available()) return;
  const std::uint64_t missing = size - available();
  fail_truncated(size == 1 ? "" : fmt::format(", {} {} too early", missing, missing == 1 ? "byte" : "bytes"));
}

void Input::refill_for_opcode() {
  set_step({.offset = offset()});
  refill(1);
}

std::size_t Input::refill_line() {
  for (std::size_t searched = 0;;) {
    const std::size_t size = std::string_view(next_, available()).find('\n', searched);
    if (size != std::string_view::npos) return size;
    searched = available();
    leave_frame();
    if (stream_ != nullptr) read_stream(searched + 1);
    if (available() == searched) fail_truncated(", in the middle of a line");
  }
}

/// Fills the window up to `size`, or as far as the stream goes.
void Input::read_stream(std::uint64_t size) {
  while (available() < size) {
    // The size is only a claim, so room is made as the bytes arrive.
    constexpr std::size_t least_room = 4096;
    if (end_ == input_end_) make_room(std::max(least_room, to_size(available(), 2)));
    const std::span free_room(reinterpret_cast<std::byte*>(room_ + (end_ - room_)),
                              std::min<std::uint64_t>(input_end_ - end_, size - available()));
    const std::size_t count = guarded(ErrorCode::io, "the reader", [&] { return (*stream_)(free_room); });
    if (count > free_room.size()) fail(ErrorCode::invalid_argument, "the reader returned more than it was asked for");
    if (count == 0) return;
    end_ += count;
    graph_.input_size += count;
  }
}

/// Moves the window to the start of a room of this size.
void Input::make_room(std::size_t size) {
  set_step(step());
  const std::uint64_t position = offset();
  const std::size_t held = available();
  if (next_ == room_) {
    room_ = graph_.arena().grow(room_, held, size);  // nothing points into it yet
  } else {
    room_ = graph_.arena().array<char>(size);
    std::copy_n(next_, held, room_);
  }
  next_ = room_;
  end_ = room_ + held;
  input_end_ = room_ + size;
  origin_ = reinterpret_cast<std::uintptr_t>(next_) - position;
}

void Input::fail_truncated(std::string_view what_is_missing) const {
  const std::uint64_t size = offset() + available();
  if (size == 0) fail(ErrorCode::empty, "the input is empty");
  fail(ErrorCode::truncated, "the pickle is truncated: it ends after {} bytes{}", size,
       what_is_missing.empty() ? ", before its STOP" : what_is_missing);
}

}  // namespace brine::detail
