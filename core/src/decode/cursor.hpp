#pragma once

#include "decode/input.hpp"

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
  [[gnu::always_inline]] void while_parked(Action action) {
    park();
    action();
    next_ = input_.next_;
    end_ = input_.end_;
  }

  [[nodiscard]] std::uint64_t offset() const noexcept { return input_.offset_of(next_); }
  [[nodiscard]] bool is_at_window_end() const noexcept { return next_ == end_; }

  [[gnu::always_inline]] std::string_view take(std::uint64_t size) {
    if (size > available()) [[unlikely]] {
      while_parked([&input = input_, size] { input.refill(size); });
    }
    return {std::exchange(next_, next_ + size), static_cast<std::size_t>(size)};
  }

  template <class T>
  [[gnu::always_inline]] T number() {
    return load_little<T>(take(sizeof(T)).data());
  }

  /// Bytes that follow their length.
  template <class Length>
  [[gnu::always_inline]] std::string_view counted() {
    return take(number<Length>());
  }

  [[gnu::always_inline]] void open_frame(std::uint64_t size) {
    while_parked([&input = input_, size] { input.open_frame(size); });
  }

  /// Up to the next line feed, which is consumed but left out.
  [[gnu::always_inline]] std::string_view line() {
    std::size_t size = short_line_size(next_, available());
    if (size == not_short) [[unlikely]] {
      while_parked([&input = input_, &size] { size = input.refill_line(); });
    }
    return {std::exchange(next_, next_ + size + 1), size};
  }

  /// Takes a line of one to seven digits with no leading zero, if that is next, with no branch on its length.
  [[gnu::always_inline]] std::optional<std::uint32_t> short_decimal_line() noexcept {
    if (available() < 8) return std::nullopt;
    const std::uint64_t values = word(next_) ^ (ones * '0');
    const unsigned size = std::countr_zero(((values + ones * (0x80 - 10)) | values) & high_bits) / 8;
    if (size == 0 || size == 8 || next_[size] != '\n' || (size > 1 && *next_ == '0')) return std::nullopt;
    next_ += size + 1;
    // Pairs of digits, then fours, then all eight.
    std::uint64_t number = values << (64 - 8 * size);
    number = (number * 10 + (number >> 8U)) & 0x00FF00FF00FF00FF;
    number = (number * 100 + (number >> 16U)) & 0x0000FFFF0000FFFF;
    return static_cast<std::uint32_t>(number * 10000 + (number >> 32U));
  }

  /// Whether `text`, which was just read, is ASCII that is short enough to check without a branch on its length.
  [[nodiscard, gnu::always_inline]] bool is_short_ascii(std::string_view text) const noexcept {
    return is_short(text) && !has_high_bit(text, word_of(text, 0), word_of(text, 1));
  }
  /// The same, with no backslash.
  [[nodiscard, gnu::always_inline]] bool is_short_verbatim(std::string_view text) const noexcept {
    const auto marked = [](std::uint64_t bytes) { return bytes | matches(bytes, '\\'); };
    return is_short(text) && !has_high_bit(text, marked(word_of(text, 0)), marked(word_of(text, 1)));
  }

 private:
  static constexpr std::uint64_t ones = 0x0101010101010101;
  static constexpr std::uint64_t high_bits = ones << 7U;
  static constexpr std::size_t not_short = SIZE_MAX;

  [[nodiscard]] std::size_t available() const noexcept { return end_ - next_; }
  [[nodiscard]] bool is_short(std::string_view text) const noexcept {
    return text.size() <= 16 && end_ - text.data() >= 16;
  }

  static std::uint64_t word(const char* bytes) noexcept { return load_little<std::uint64_t>(bytes); }
  /// It may reach past the end of `text`.
  static std::uint64_t word_of(std::string_view text, std::size_t index) noexcept {
    return word(text.data() + 8 * index);
  }
  /// The high bit of the first byte that is `symbol`, of none before it, and perhaps of some after it.
  static std::uint64_t matches(std::uint64_t bytes, char symbol) noexcept {
    const std::uint64_t differences = bytes ^ (ones * symbol);
    return (differences - ones) & ~differences & high_bits;
  }
  /// Among as many bytes of the two words as `text` has.
  static bool has_high_bit(std::string_view text, std::uint64_t first, std::uint64_t second) noexcept {
    static constexpr char masks[32] = "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
    const char* mask = masks + 16 - text.size();
    return ((first & word(mask)) | (second & word(mask + 8))) != 0;
  }
  /// Most lines are short, and are found in a few words.
  static std::size_t short_line_size(const char* line, std::size_t available) noexcept {
    for (std::size_t start = 0; start < 32 && start + 16 <= available; start += 16) {
      const std::uint64_t first = matches(word(line + start), '\n');
      const std::uint64_t second = matches(word(line + start + 8), '\n');
      const int bit = std::countr_zero(first) + (first == 0 ? std::countr_zero(second) : 0);
      if ((first | second) != 0) return start + bit / 8;
    }
    return not_short;
  }

  Input& input_;
  const char* next_;
  const char* end_;
};

}  // namespace brine::detail
