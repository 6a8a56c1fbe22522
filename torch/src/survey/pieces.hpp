#pragma once

// How statistics and comparisons get at elements: in ranges that threads can share, and in pieces that stay in cache.

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "tensor/readers.hpp"

namespace brine::detail {

struct ElementRange {
  std::uint64_t first;
  std::uint64_t count;

  auto operator<=>(const ElementRange&) const = default;
};

/// Whether any range can be read at no more than its own cost. Others are best read once, from start to end.
[[nodiscard]] bool has_random_access(const Tensor& tensor);
/// The ranges that make up `count` elements: one, unless they can be shared.
[[nodiscard]] std::vector<ElementRange> shares_of(std::uint64_t count, bool can_share);

/// The dtype that holds a tensor's values: its own, but for a quantized one.
[[nodiscard]] DType value_dtype(const Tensor& tensor);

/// Reads a range of a tensor, which it borrows, in `value_dtype`.
class PieceReader {
 public:
  PieceReader(const Tensor& tensor, ElementRange range);

  [[nodiscard]] DType dtype() const noexcept { return dtype_; }
  /// How many elements are best asked for at a time.
  [[nodiscard]] std::uint64_t piece_size() const noexcept { return piece_size_; }
  /// At any alignment, and valid until the next call.
  [[nodiscard]] ByteSpan read(ElementRange piece);

 private:
  DType dtype_;
  std::uint64_t piece_size_ = piece_elements;
  ByteSpan in_place_;
  RangeReader copy_;
  std::vector<std::byte> copied_;
};

/// Converts `elements` into `out`, and returns the part of it that they fill.
template <Element T>
std::span<T> widen(ByteSpan elements, DType dtype, std::span<T> out) {
  const std::span<T> filled = out.first(elements.size() / item_size(dtype));
  convert_elements(elements, dtype, std::as_writable_bytes(filled), dtype_of<T>);
  return filled;
}

/// Whether a failure concerns one tensor alone, so that the others can still be read.
[[nodiscard]] bool concerns_one_tensor(const Error& error) noexcept;

// A sparse tensor is read by the ranges where it stores something, so the size of its dense form does not matter.

[[nodiscard]] bool is_readable_sparse(const Tensor& tensor);
/// The bytes that reading those ranges holds, and goes through.
[[nodiscard]] std::uint64_t stored_cost(const Tensor& sparse) noexcept;
/// Where any of these tensors, which have one shape, stores something: in order, and apart from each other.
[[nodiscard]] std::vector<ElementRange> stored_ranges(std::initializer_list<Tensor> sparse);
/// These ranges of the dense form, side by side.
[[nodiscard]] Tensor gather_ranges(const Tensor& sparse, std::span<const ElementRange> ranges);

}  // namespace brine::detail
