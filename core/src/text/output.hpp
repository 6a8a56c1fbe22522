#pragma once

#include <brine/buffer.hpp>
#include <brine/detail/budget.hpp>

#include <string>

#include "base/guard.hpp"

namespace brine::text {

/// Text on its way to a Writer or, with none, into a string; counted against the `output` limit.
class Output {
 public:
  Output(detail::Account& budget, const Writer* writer) noexcept : budget_(budget), writer_(writer) {}

  Output& operator<<(std::string_view text) {
    budget_.spend(text.size());
    buffer_ += text;
    if (writer_ != nullptr && buffer_.size() >= block_size) flush();
    return *this;
  }

  /// Returns the text that no Writer took.
  std::string finish() {
    if (writer_ != nullptr && !buffer_.empty()) flush();
    return std::move(buffer_);
  }

 private:
  static constexpr std::size_t block_size = 64U << 10U;

  void flush() {
    detail::guarded(ErrorCode::io, "the writer", [&] { (*writer_)(bytes_of(buffer_)); });
    buffer_.clear();
  }

  detail::Account& budget_;
  const Writer* writer_;
  std::string buffer_;
};

}  // namespace brine::text
