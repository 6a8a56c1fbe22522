#pragma once

#include <brine/buffer.hpp>
#include <brine/detail/budget.hpp>
#include <brine/detail/compiler.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace brine::tables::detail {

/// Gathers small writes, and pays for all before it passes them on.
class Output {
 public:
  /// The most that `room` gives.
  static constexpr std::size_t most_room = 96;

  /// With no account, the caller has paid already.
  Output(Writer writer, brine::detail::Account* account, std::size_t capacity = 1U << 18U)
      : writer_(std::move(writer)), account_(account), buffer_(capacity + most_room), next_(buffer_.data()) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  /// Where up to `most_room` bytes may be written. `advance_to` then takes their end.
  [[nodiscard]] char* room() {
    if (left() < most_room) flush();
    return next_;
  }
  void advance_to(char* end) noexcept { next_ = end; }

  void put(char letter) {
    if (left() == 0) flush();
    *next_++ = letter;
  }
  void put(std::string_view text) {
    if (text.size() > left()) return put_after_flush(text);
    next_ = std::copy_n(text.data(), text.size(), next_);
  }
  void put(ByteSpan bytes) { put(chars_of(bytes)); }

  void flush() {
    const std::string_view pending(buffer_.data(), pending_size());
    next_ = buffer_.data();
    if (!pending.empty()) pass(bytes_of(pending));
  }
  [[nodiscard]] std::uint64_t position() const noexcept { return passed_ + pending_size(); }

 private:
  [[nodiscard]] std::size_t pending_size() const noexcept { return static_cast<std::size_t>(next_ - buffer_.data()); }
  [[nodiscard]] std::size_t left() const noexcept { return buffer_.size() - pending_size(); }
  BRINE_NEVER_INLINE void put_after_flush(std::string_view text) {
    flush();
    if (text.size() > left()) return pass(bytes_of(text));
    next_ = std::copy_n(text.data(), text.size(), next_);
  }
  BRINE_NEVER_INLINE void pass(ByteSpan bytes) {
    if (account_ != nullptr) account_->spend(bytes.size());
    passed_ += bytes.size();
    writer_(bytes);
  }

  Writer writer_;
  brine::detail::Account* account_;
  std::vector<char> buffer_;
  char* next_;
  std::uint64_t passed_ = 0;
};

}  // namespace brine::tables::detail
