#pragma once

#include "containers/container.hpp"

namespace brine::detail {

/// Walks a source in which pickles and raw bytes alternate.
class PickleCursor {
 public:
  PickleCursor(Source source, Opening& opening) noexcept : source_(std::move(source)), opening_(&opening) {}

  [[nodiscard]] Document next_pickle(const ResolveId& resolve = {});
  /// The next bytes, unread. `subject`, such as "storage '0'", is for the message if there are too few.
  [[nodiscard]] Source take(std::uint64_t size, std::string_view subject);
  [[nodiscard]] std::int64_t take_int64(std::string_view subject);
  [[nodiscard]] std::uint64_t bytes_left() const noexcept { return source_.size() - position_; }
  [[nodiscard]] Source rest() const { return source_.slice(position_, bytes_left()); }

 private:
  Source source_;
  Opening* opening_;
  std::uint64_t position_ = 0;
};

}  // namespace brine::detail
