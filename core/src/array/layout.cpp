#include <brine/detail/compiler.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/strided.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

[[noreturn]] void fail_too_large() { fail(ErrorCode::malformed, "the shape, strides or offset overflow 64 bits"); }

std::int64_t checked_product(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (multiply_overflows(a, b, product)) fail_too_large();
  return product;
}

std::int64_t checked_sum(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (add_overflows(a, b, sum)) fail_too_large();
  return sum;
}

std::int64_t not_negative(std::int64_t number, std::string_view what) {
  if (number < 0) fail(ErrorCode::malformed, "the {} {} is negative", what, number);
  return number;
}

/// What one element takes, in the unit of the layout's strides.
std::int64_t element_extent(const Layout& layout) noexcept {
  return layout.in_bytes ? static_cast<std::int64_t>(item_size(layout.dtype)) : 1;
}

[[noreturn]] void fail_not_in_place(std::string_view reason) {
  fail(ErrorCode::unsupported, "the elements cannot be viewed in place, because {}; copy them with to_vector or read",
       reason);
}

bool passes_for(DType dtype, DType target) noexcept {
  return dtype == target || (kind_of(dtype) == DTypeKind::quantized && stored_dtype(dtype) == target);
}

}  // namespace

std::int64_t element_count(Dims shape) {
  bool is_empty = false;
  for (const std::int64_t size : shape) is_empty |= not_negative(size, "size") == 0;
  if (is_empty) return 0;
  std::int64_t count = 1;
  for (const std::int64_t size : shape) count = checked_product(count, size);
  return count;
}

std::vector<std::int64_t> row_major_strides(Dims shape, std::int64_t innermost) {
  std::vector<std::int64_t> strides(shape.size());
  std::int64_t stride = innermost;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride = checked_product(stride, std::max<std::int64_t>(not_negative(shape[axis], "size"), 1));
  }
  return strides;
}

bool is_contiguous(const Layout& layout) noexcept {
  if (std::find(layout.shape.begin(), layout.shape.end(), 0) != layout.shape.end()) return true;
  std::int64_t expected = element_extent(layout);
  for (std::size_t axis = layout.shape.size(); axis-- > 0;) {
    if (layout.shape[axis] == 1) continue;
    if (layout.strides[axis] != expected) return false;
    expected *= layout.shape[axis];
  }
  return true;
}

std::uint64_t bytes_needed(const Layout& layout) {
  if (layout.shape.size() != layout.strides.size()) {
    fail(ErrorCode::malformed, "the shape has {} dimensions, but there are {} strides", layout.shape.size(),
         layout.strides.size());
  }
  std::int64_t end = not_negative(layout.offset, "offset");
  for (const std::int64_t stride : layout.strides) not_negative(stride, "stride");
  if (element_count(layout.shape) == 0) return 0;

  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    end = checked_sum(end, checked_product(layout.shape[axis] - 1, layout.strides[axis]));
  }
  end = checked_sum(end, element_extent(layout));
  if (layout.in_bytes) return end;
  if (elements_per_byte(layout.dtype) > 1) return brine::size_bytes(layout.dtype, end);
  return checked_product(end, static_cast<std::int64_t>(item_size(layout.dtype)));
}

void check_fits(const Layout& layout, std::uint64_t storage_bytes) {
  if (const std::uint64_t needed = bytes_needed(layout); needed > storage_bytes) {
    fail(ErrorCode::malformed, "the shape, strides and offset need {} bytes, but the storage has {}", needed,
         storage_bytes);
  }
}

ByteSpan view_elements(const Strided& source, DType target) {
  const Layout& layout = source.layout;
  if (!passes_for(layout.dtype, target)) {
    fail(ErrorCode::wrong_type, "the elements are {}, not {}; convert them with to_vector or read",
         name_of(layout.dtype), name_of(target));
  }
  check_fits(layout, source.bytes.size());
  const std::int64_t count = element_count(layout.shape);
  if (count == 0) return {};

  const std::size_t part_size = item_size(stored_dtype(target));
  const std::size_t sharing = elements_per_byte(layout.dtype);
  if (sharing > 1 && (target != layout.dtype || layout.offset % sharing != 0)) fail_not_in_place("they share bytes");
  if (!is_contiguous(layout)) fail_not_in_place("they are not contiguous");
  if (source.big_endian && part_size > 1) fail_not_in_place("they are big-endian");
  if (source.neg) fail_not_in_place("they are stored negated");
  if (source.conj && kind_of(target) == DTypeKind::complex) fail_not_in_place("they are stored conjugated");

  const std::uint64_t start = layout.in_bytes ? layout.offset : brine::size_bytes(target, layout.offset);
  const ByteSpan bytes = source.bytes.subspan(start, brine::size_bytes(target, count));
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % part_size != 0) fail_not_in_place("they are not aligned");
  if (target == DType::boolean) {
    std::byte all_bits{};
    for (const std::byte flag : bytes) all_bits |= flag;
    if (all_bits > std::byte{1}) fail_not_in_place("a bool among them is neither 0 nor 1");
  }
  return bytes;
}

}  // namespace brine::detail
