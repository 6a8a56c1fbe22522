#pragma once

#include <functional>

#include "tables/arrow/array.hpp"

namespace brine::tables::detail {

/// Rows that are written or handed over at a time. Powers of two, so that bitmaps need no shift.
inline constexpr std::size_t most_batch_rows = std::size_t{1} << 16U;
inline constexpr std::size_t least_batch_rows = 256;

/// Cells that are checked, but may not be in Arrow's layout yet. Making them fails only if it passes a limit.
class LazyArray {
 public:
  /// For any range of up to `most_batch_rows` rows, it must give the very same type.
  using Make = std::function<ArrayPtr(std::size_t first, std::size_t count)>;

  LazyArray() = default;
  /// Cells that are made already.
  LazyArray(ArrayPtr whole) noexcept : length_(whole->length), sample_(std::move(whole)) {}
  LazyArray(std::size_t length, std::size_t row_bytes, Make make, bool may_have_nulls = true) : length_(length) {
    sample_ = make(0, length <= least_batch_rows ? length : 0);
    if (length <= least_batch_rows) return;
    row_bytes_ = row_bytes;
    may_have_nulls_ = may_have_nulls;
    make_ = std::move(make);
  }

  [[nodiscard]] const TypePtr& type() const noexcept { return sample_->type; }
  [[nodiscard]] std::size_t length() const noexcept { return length_; }
  /// About how much memory it takes to make one row.
  [[nodiscard]] std::size_t row_bytes() const noexcept { return row_bytes_; }
  [[nodiscard]] bool may_have_nulls() const noexcept { return may_have_nulls_ || sample_->null_count > 0; }

  [[nodiscard]] ArrayPtr rows(std::size_t first, std::size_t count) const {
    if (make_) return make_(first, count);
    return count == length_ ? sample_ : slice(*sample_, first, count);
  }
  [[nodiscard]] ArrayPtr all() const { return rows(0, length_); }

 private:
  std::size_t length_ = 0;
  ArrayPtr sample_;  // no rows if there is `make_`, and else all
  std::size_t row_bytes_ = 0;
  bool may_have_nulls_ = false;
  Make make_;
};

}  // namespace brine::tables::detail
