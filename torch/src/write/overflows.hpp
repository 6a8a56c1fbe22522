#pragma once

#include "tensor/readers.hpp"

namespace brine::detail {

/// Watches a tensor's elements go by in another dtype, and counts the finite ones that are too large for it.
class OverflowCounter {
 public:
  OverflowCounter(const Tensor& source, DType dtype) noexcept : source_(source), dtype_(dtype) {}

  /// Takes the next converted elements.
  void add(ByteSpan converted);
  [[nodiscard]] std::uint64_t count() const noexcept { return count_; }

 private:
  void compare_with_source(ByteSpan converted);

  const Tensor& source_;
  DType dtype_;
  RangeReader read_source_;
  std::uint64_t next_ = 0;
  std::uint64_t count_ = 0;
};

/// What such a number becomes: "infinite", "NaN"...
[[nodiscard]] std::string_view overflow_outcome(DType dtype) noexcept;

}  // namespace brine::detail
