#pragma once

// The one kernel that copies and converts elements, for NumPy arrays and tensors alike.

#include <brine/buffer.hpp>
#include <brine/dtype.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace brine::detail {

/// Sizes or strides, one for each dimension.
using Dims = std::span<const std::int64_t>;

/// Where the elements of a view lie in its storage. It borrows `shape` and `strides`.
struct Layout {
  DType dtype;
  Dims shape;
  Dims strides;             ///< In elements. Zero repeats an element; a negative one is refused.
  std::int64_t offset = 0;  ///< Of the first element, in elements.
  bool in_bytes = false;    ///< `strides` and `offset` count bytes instead, as for a field of a NumPy record.
};

struct Strided {
  ByteSpan bytes;  ///< The storage, at any alignment.
  Layout layout;
  bool big_endian = false;
  bool conj = false;  ///< The elements are the conjugates of what is stored.
  bool neg = false;   ///< The elements are the negatives of what is stored.
};

/// The product of the sizes. A negative size, or a product beyond int64, is `ErrorCode::malformed`.
[[nodiscard]] std::int64_t element_count(Dims shape);
/// The strides of a row-major array, as PyTorch gives them. It throws like `element_count`.
[[nodiscard]] std::vector<std::int64_t> row_major_strides(Dims shape, std::int64_t innermost = 1);
/// Whether the elements lie side by side in row-major order. The layout must have passed `bytes_needed`.
[[nodiscard]] bool is_contiguous(const Layout& layout) noexcept;

/// How long the storage must be: up to the end of the last element, or 0 if there are no elements. Ranks that differ,
/// negative numbers and overflow are `ErrorCode::malformed`.
[[nodiscard]] std::uint64_t bytes_needed(const Layout& layout);
/// As `bytes_needed`; and a storage that is too short is `ErrorCode::malformed` too.
void check_fits(const Layout& layout, std::uint64_t storage_bytes);

/// The bytes of the elements, if they can be used in place as an array of `target`. Otherwise it says why not:
/// `ErrorCode::wrong_type` for another dtype; `ErrorCode::unsupported` for strides, byte order, conj, neg, alignment,
/// or a bool that is neither 0 nor 1. A quantized dtype passes for its `stored_dtype`.
[[nodiscard]] ByteSpan view_elements(const Strided& source, DType target);

/// 2 for quint4x2, 4 for quint2x4, else 1.
[[nodiscard]] std::size_t elements_per_byte(DType dtype) noexcept;
/// The integer dtype that holds one element of a quantized dtype, or the dtype of one part of a complex number.
/// Any other dtype stands for itself.
[[nodiscard]] DType stored_dtype(DType dtype) noexcept;
/// Every dtype copies to itself; and all but the opaque ones convert to bool, integers, floats and complex numbers.
/// A quantized dtype converts as its integers.
[[nodiscard]] bool can_convert(DType from, DType to) noexcept;

struct CopyOptions {
  std::uint64_t first = 0;  ///< The row-major index of the first element to copy.
  unsigned threads = 1;     ///< At most this many, the caller's among them; 0 for one on each core.
  bool portable = false;    ///< Leaves the vector instructions unused, so that tests can compare the two.
};

/// Fills `output`, at any alignment, with row-major little-endian elements of dtype `target`. The size of `output`
/// decides how many; it must be a whole number of them, and no more than there are after `options.first`.
/// The view is checked against its bytes. quint4x2 and quint2x4 copy to themselves packed, with zeros after the last
/// element; to any other dtype, one number for each element.
///
/// Numbers round as in PyTorch's `.to()`. Where that would give an unrelated number, this throws
/// `ErrorCode::out_of_range` and leaves `output` partly written: NaN or a number that is too large to an integer, a
/// complex number with an imaginary part to a real one, a negative number to float8_e8m0fnu.
void copy_elements(const Strided& source, DType target, std::span<std::byte> output, const CopyOptions& options = {});

/// `copy_elements` for little-endian elements that lie side by side.
void convert_elements(ByteSpan input, DType from, std::span<std::byte> output, DType to);

}  // namespace brine::detail
