#pragma once

#include "decode/input.hpp"
#include "decode/short_text.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/endian.hpp>

namespace brine::detail {

/// The one way to a pickle's bytes, which checks every bound.
///
/// It is a copy of the input's window, so that the position can stay in a register: in memory, each opcode would wait
/// for the one before to store it. That holds only while no function that is not inlined gets its address.
class Cursor {
 public:
  explicit Cursor(Input& input) noexcept : input_(input), next_(input.next_), end_(input.end_) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  /// Tells the input how far this has read.
  void park() noexcept { input_.next_ = next_; }

  /// Runs something that reads from the input by itself.
  template <class Action>
  BRINE_ALWAYS_INLINE void while_parked(Action action) {
    park();
    action();
    next_ = input_.next_;
    end_ = input_.end_;
  }

  [[nodiscard]] std::uint64_t offset() const noexcept { return input_.offset_of(next_); }
  /// The rest of the window.
  [[nodiscard]] std::string_view ahead() const noexcept { return {next_, available()}; }

  /// Starts the next step.
  BRINE_ALWAYS_INLINE Op opcode() {
    if (next_ == end_) [[unlikely]] {
      while_parked([&input = input_] { input.refill_for_opcode(); });
    }
    input_.opcode_ = next_;
    return static_cast<Op>(*next_++);
  }

  /// The same, if the window goes on with this opcode.
  BRINE_ALWAYS_INLINE bool take_opcode(Op op) {
    if (next_ == end_ || static_cast<Op>(*next_) != op) return false;
    input_.opcode_ = next_++;
    return true;
  }

  BRINE_ALWAYS_INLINE std::string_view take(std::uint64_t size) {
    if (size > available()) [[unlikely]] {
      while_parked([&input = input_, size] { input.refill(size); });
    }
    return {std::exchange(next_, next_ + size), static_cast<std::size_t>(size)};
  }

  template <class T>
  BRINE_ALWAYS_INLINE T number() {
    return load_little<T>(take(sizeof(T)).data());
  }

  /// Bytes that follow their length.
  template <class Length>
  BRINE_ALWAYS_INLINE std::string_view counted() {
    return take(number<Length>());
  }

  BRINE_ALWAYS_INLINE void open_frame(std::uint64_t size) {
    while_parked([&input = input_, size] { input.open_frame(size); });
  }

  /// Up to the next line feed, which is consumed but left out.
  BRINE_ALWAYS_INLINE std::string_view line() {
    std::size_t size = short_text::line_size({next_, available()});
    if (size == short_text::not_short) [[unlikely]] {
      while_parked([&input = input_, &size] { size = input.refill_line(); });
    }
    return {std::exchange(next_, next_ + size + 1), size};
  }

  BRINE_ALWAYS_INLINE std::optional<std::uint32_t> short_decimal_line() noexcept {
    return short_text::take_decimal_line(next_, available());
  }

  /// How many bytes may be touched from the start of `text`, which was just read.
  [[nodiscard]] std::size_t readable_from(std::string_view text) const noexcept { return end_ - text.data(); }

 private:
  [[nodiscard]] std::size_t available() const noexcept { return end_ - next_; }

  Input& input_;
  const char* next_;
  const char* end_;
};

}  // namespace brine::detail
