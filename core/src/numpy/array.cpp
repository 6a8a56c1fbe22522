#include "numpy/access.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <utility>

namespace brine::detail {
namespace {

std::size_t position_in_plane(std::size_t index, Dims shape, Dims strides) noexcept {
  std::size_t position = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    position += index % shape[axis] * strides[axis];
    index /= shape[axis];
  }
  return position;
}

Strided stored_numbers(const numpy::Array& array) {
  const Layout layout{number_dtype(array.dtype()), array.shape(), array.strides(), 0, true};
  return {array.stored_bytes(), layout, array.dtype().is_big_endian()};
}

void append_dims(numpy::Shape& shape, Dims more) { shape.insert(shape.end(), more.begin(), more.end()); }

}  // namespace

void require_nothing_masked(const numpy::Array& array) {
  const auto mask = array.mask();
  if (!mask) return;
  std::vector<std::byte> flags(mask->element_count());
  copy_elements(stored_numbers(*mask), DType::boolean, flags);
  if (const auto hidden = std::count(flags.begin(), flags.end(), std::byte{1}); hidden > 0) {
    fail(ErrorCode::no_data, "a mask hides {} of the array's {} values; read its mask and its unmasked data separately",
         hidden, flags.size());
  }
}

void stream_stored_elements(const numpy::Array& array, const Writer& output) {
  constexpr std::uint64_t piece_size = 1U << 20U;
  const std::uint64_t size = numpy_byte_size(array.shape(), array.dtype().item_size());
  if (size == 0) return;
  if (array.stored_bytes().empty()) fail(ErrorCode::unsupported, "a field of records with objects has no stored bytes");
  // Any dtype is copied as one more dimension, of bytes.
  numpy::Shape shape = array.shape();
  numpy::Shape strides = array.strides();
  shape.push_back(static_cast<std::int64_t>(array.dtype().item_size()));
  strides.push_back(1);
  const Layout layout{DType::uint8, shape, strides};
  if (is_contiguous(layout)) return output(array.stored_bytes().first(size));
  std::vector<std::byte> piece;
  for (std::uint64_t done = 0; done < size; done += piece.size()) {
    piece.resize(std::min(piece_size, size - done));
    copy_elements({array.stored_bytes(), layout}, DType::uint8, piece, {.first = done});
    output(piece);
  }
}

Strided strided_of(const numpy::Array& array) {
  const Strided numbers = stored_numbers(array);
  if (array.strides().size() != array.shape().size() || (array.element_count() > 0 && array.stored_bytes().empty())) {
    fail(ErrorCode::unsupported, "a field of records with objects cannot be viewed in place; copy it with to_vector");
  }
  require_nothing_masked(array);
  return numbers;
}

}  // namespace brine::detail

namespace brine::numpy {

Scalar Array::operator[](std::size_t index) const {
  if (index >= size_) detail::fail(ErrorCode::not_found, "no element {} in an array of {}", index, size_);
  const auto slice = [&](const Plane& plane, std::size_t size) {
    return size == 0 ? ByteSpan() : plane.bytes.subspan(detail::position_in_plane(index, shape_, plane.strides), size);
  };
  Scalar element(dtype_);
  if (mask_) element.mask_ = slice(*mask_, detail::NumpyAccess::node(dtype_).values);
  if (objects_) {
    element.object_ = (*objects_)[index];
    for (const std::size_t field : field_path_) element.object_ = detail::listed_field(*element.object_, field);
  } else {
    element.bytes_ = slice(data_, dtype_.item_size());
  }
  return element;
}

Scalar Array::at(const Shape& indices) const {
  if (indices.size() != shape_.size()) {
    detail::fail(ErrorCode::mismatch, "the array has {} dimensions, not {}", shape_.size(), indices.size());
  }
  std::size_t index = 0;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    if (indices[axis] < 0 || indices[axis] >= shape_[axis]) {
      detail::fail(ErrorCode::not_found, "no index {} on axis {}, of size {}", indices[axis], axis, shape_[axis]);
    }
    index = index * shape_[axis] + indices[axis];
  }
  return (*this)[index];
}

Array Array::field(std::string_view name) const {
  const std::size_t index = detail::field_index(dtype_, name);
  const Field& field = dtype_.fields()[index];
  const auto skip = [](Plane& plane, std::size_t bytes) {
    plane.bytes = plane.bytes.subspan(std::min(bytes, plane.bytes.size()));  // an empty array has none to skip
  };
  Array part = *this;
  part.dtype_ = field.dtype;
  part.subclass_.reset();
  if (mask_) skip(*part.mask_, detail::NumpyAccess::node(dtype_).mask_offsets[index]);
  if (objects_) {
    part.field_path_.push_back(index);
    return part;
  }
  skip(part.data_, field.offset);

  while (part.dtype_.kind() == Kind::subarray) {
    const Dtype outer = std::exchange(part.dtype_, Dtype(part.dtype_.base()));
    const auto extend = [&](Plane& plane, std::uint64_t size) {
      detail::append_dims(plane.strides, detail::row_major_strides(outer.shape(), static_cast<std::int64_t>(size)));
    };
    detail::append_dims(part.shape_, outer.shape());
    extend(part.data_, part.dtype_.item_size());
    if (mask_) extend(*part.mask_, detail::NumpyAccess::node(part.dtype_).values);
  }
  part.size_ = detail::to_size(detail::element_count(part.shape_));
  return part;
}

Items Array::objects() const {
  if (!objects_) {
    detail::fail(ErrorCode::wrong_type, "expected objects, found dtype {}", dtype_.name().substr(0, 200));
  }
  if (!field_path_.empty()) {
    detail::fail(ErrorCode::unsupported, "the objects of one field do not lie side by side; index the array instead");
  }
  detail::require_nothing_masked(*this);
  return *objects_;
}

ByteSpan Array::view(DType target) const { return detail::view_elements(detail::strided_of(*this), target); }

void Array::read_range(std::size_t first, std::span<std::byte> output, DType target, unsigned threads) const {
  const detail::NarrowFormat* const narrow = detail::narrow_format_of(dtype_);
  if (!objects_ && narrow == nullptr) {
    return detail::copy_elements(detail::strided_of(*this), target, output, {.first = first, .threads = threads});
  }
  const std::size_t size = item_size(target);
  if (output.size() % size != 0 || first > size_ || output.size() / size > size_ - first) {
    detail::fail(ErrorCode::invalid_argument, "a buffer of {} bytes cannot be filled with {} from element {} of {}",
                 output.size(), name_of(target), first, size_);
  }
  if (!objects_) {
    detail::require_nothing_masked(*this);
    std::vector<std::byte> codes(output.size() / size);
    detail::copy_elements({data_.bytes, {DType::uint8, shape_, data_.strides}}, DType::uint8, codes, {.first = first});
    return detail::convert_narrow(*narrow, codes, output, target);
  }
  for (std::size_t i = 0; i < output.size() / size; ++i)
    (*this)[first + i].read(output.subspan(i * size, size), target);
}

std::optional<Array> Array::mask() const {
  if (!mask_) return std::nullopt;
  Array mask{Dtype(DType::boolean)};
  mask.shape_ = shape_;
  mask.data_ = *mask_;
  if (dtype_.kind() == Kind::record || dtype_.kind() == Kind::subarray) {
    mask.shape_.push_back(static_cast<std::int64_t>(detail::NumpyAccess::node(dtype_).values));
    mask.data_.strides.push_back(1);
  }
  mask.size_ = detail::to_size(detail::element_count(mask.shape_));
  return mask;
}

Array Array::unmasked() const {
  Array data = *this;
  if (mask_) data.subclass_.reset();
  data.mask_.reset();
  return data;
}

}  // namespace brine::numpy
