#pragma once

#include "base/guard.hpp"

#include <brine/buffer.hpp>
#include <brine/detail/budget.hpp>

#include <string>

namespace brine::text {

/// Text on its way to a Writer or, with none, into a string; counted against the `output` limit.
class Output {
 public:
  /// With `memory`, the string counts against that too while it is made.
  Output(detail::Account& output, const Writer* writer, detail::Account* memory = nullptr) noexcept
      : output_(output), writer_(writer), memory_(writer == nullptr ? memory : nullptr) {}

  Output& operator<<(std::string_view text) {
    output_.spend(text.size());
    if (memory_ != nullptr) memory_->spend(text.size());
    if (writer_ != nullptr && text.size() >= block_size) {
      flush();
      write(text);
    } else {
      buffer_ += text;
      if (writer_ != nullptr && buffer_.size() >= block_size) flush();
    }
    return *this;
  }

  /// How much text no Writer has taken.
  [[nodiscard]] std::size_t size() const noexcept { return buffer_.size(); }

  /// Returns the text that no Writer took.
  std::string finish() {
    if (writer_ != nullptr) flush();
    if (memory_ != nullptr) memory_->refund(buffer_.size());
    return std::move(buffer_);
  }

 private:
  static constexpr std::size_t block_size = 64U << 10U;

  void write(std::string_view text) const {
    detail::guarded(ErrorCode::io, "the writer", [&] { (*writer_)(bytes_of(text)); });
  }
  void flush() {
    if (!buffer_.empty()) write(buffer_);
    buffer_.clear();
  }

  detail::Account& output_;
  const Writer* writer_;
  detail::Account* memory_;
  std::string buffer_;
};

}  // namespace brine::text
