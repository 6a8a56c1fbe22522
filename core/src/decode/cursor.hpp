#pragma once

#include "graph/graph.hpp"

#include <brine/detail/endian.hpp>

namespace brine::detail {

/// The one way to a pickle's bytes. It owns the bounds, the framing and the offset, and what it returns lives as long
/// as the document.
///
/// Reads come from a window: the rest of the current frame or, outside frames, the rest of the input. From a stream the
/// window holds only what was asked for, so that nothing is ever read ahead.
class Cursor {
 public:
  Cursor(std::string_view input, Graph& graph) noexcept;
  Cursor(const Reader& input, Graph& graph) noexcept;

  std::string_view take(std::uint64_t size) {
    if (size > available()) [[unlikely]] {
      refill(size);
    }
    return {std::exchange(next_, next_ + size), static_cast<std::size_t>(size)};
  }

  template <class T>
  T number() {
    return load_little<T>(take(sizeof(T)).data());
  }

  /// Bytes that follow their length.
  template <class Length>
  std::string_view counted() {
    return take(number<Length>());
  }

  /// Up to the next line feed, which is consumed but left out.
  std::string_view line() {
    // Most lines are short numbers, and are found in one or two words without a call.
    constexpr std::uint64_t ones = 0x0101010101010101;
    for (std::size_t start = 0; start < 32 && start + 8 <= available(); start += 8) {
      const std::uint64_t differences = load_little<std::uint64_t>(next_ + start) ^ (ones * '\n');
      if (const std::uint64_t zeros = (differences - ones) & ~differences & (ones << 7U)) {
        return take_line(start + std::countr_zero(zeros) / 8);
      }
    }
    return long_line();
  }

  /// Whether `text`, which was just read, is ASCII that is short enough to check without a branch on its length.
  [[nodiscard]] bool is_short_ascii(std::string_view text) const noexcept {
    static constexpr char masks[32] = "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
    if (text.size() > 16 || end_ - text.data() < 16) return false;
    const auto word = [](const char* bytes) { return load_little<std::uint64_t>(bytes); };
    const char* mask = masks + 16 - text.size();
    return ((word(text.data()) & word(mask)) | (word(text.data() + 8) & word(mask + 8))) == 0;
  }

  void open_frame(std::uint64_t size);
  /// At the end of a pickle: skips what is left of its last frame.
  void close_frame() noexcept;

  [[nodiscard]] std::uint64_t offset() const noexcept { return reinterpret_cast<std::uintptr_t>(next_) - origin_; }

 private:
  [[nodiscard]] std::size_t available() const noexcept { return end_ - next_; }
  std::string_view take_line(std::size_t size) noexcept { return {std::exchange(next_, next_ + size + 1), size}; }

  void refill(std::uint64_t size);
  std::string_view long_line();
  void leave_frame();
  void read_stream(std::uint64_t size);
  void make_room(std::size_t size);
  [[noreturn]] void fail_truncated(std::string_view what_is_missing) const;

  const char* next_ = nullptr;
  const char* end_ = nullptr;
  std::uintptr_t origin_ = 0;        // the address that offset 0 would have
  const char* input_end_ = nullptr;  // for a stream, the end of the room that it is read into
  bool is_in_frame_ = false;
  const Reader* stream_ = nullptr;
  char* room_ = nullptr;
  Graph& graph_;
};

}  // namespace brine::detail
