#include "numpy/access.hpp"
#include "numpy/number_text.hpp"
#include "numpy/times.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

void require_unmasked(const numpy::Scalar& scalar) {
  if (scalar.is_masked()) fail(ErrorCode::no_data, "a mask hides this element; read it from the unmasked data");
}

void read_stored_number(const numpy::Scalar& scalar, std::span<std::byte> output, DType target) {
  if (const NarrowFormat* const narrow = narrow_format_of(scalar.dtype())) {
    return convert_narrow(*narrow, scalar.bytes(), output, target);
  }
  const DType dtype = number_dtype(scalar.dtype());
  if (!scalar.dtype().is_big_endian()) return convert_elements(scalar.bytes(), dtype, output, target);
  copy_elements({.bytes = scalar.bytes(), .layout = {dtype, {}, {}}, .big_endian = true}, target, output);
}

std::string utf8_of_utf32(ByteSpan bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 4) {
    const auto stored = load_little<std::uint32_t>(&bytes[i]);
    const std::uint32_t code = big_endian ? detail::reverse_bytes(stored) : stored;
    if (code > 0x10FFFF) fail(ErrorCode::malformed, "a NumPy string holds {:#x}, which is no character", code);
    append_utf8(text, code);
  }
  text.resize(text.find_last_not_of('\0') + 1);
  return text;
}

/// In a record with objects, a subarray is saved as an array of its own.
numpy::Array listed_subarray(Value array, const numpy::Dtype& dtype) {
  const ArrayForm form = array_form(array);
  const DtypeForm saved = dtype_form(form.dtype);
  const NumpyDtype& base = NumpyAccess::node(dtype.base());
  Limits limits;
  limits.rank = dtype.shape().size();
  if (saved.code.letter == base.letter && saved.code.item_size == base.item_size &&
      saved.big_endian == base.big_endian && saved.code.extension == base.extension && !saved.unknown_type) {
    numpy::Array view = NumpyAccess::array(form, dtype.base(), limits);
    if (std::ranges::equal(view.shape(), dtype.shape())) return view;
  }
  fail(ErrorCode::malformed, "an array in a record does not have the dtype and shape of its field");
}

}  // namespace

void read_python_number(Value number, std::span<std::byte> output, DType target) {
  const auto convert = [&]<class T>(T held) {
    convert_elements(std::as_bytes(std::span(&held, 1)), dtype_of<T>, output, target);
  };
  if (const auto flag = number.get_if<bool>()) return convert(*flag);
  if (const auto integer = number.get_if<std::int64_t>()) return convert(*integer);
  if (const auto floating = number.get_if<double>()) return convert(*floating);
  if (const auto complex = number.get_if<Complex>()) return convert(std::complex(complex->real(), complex->imag()));
  if (number.kind() == Kind::big_integer) return convert(number.as<std::uint64_t>());
  if (!numpy::is_scalar(number)) fail_wrong_type("a number", number);
  const numpy::Scalar scalar(number);
  if (scalar.object()) fail_wrong_type("a number", number);
  read_stored_number(scalar, output, target);
}

Value listed_field(Value record, std::size_t index) {
  const auto fields = record.get_if<Tuple>();
  if (!fields || index >= fields->size()) {
    fail(ErrorCode::malformed, "a record of at least {} fields cannot be {}", index + 1, describe(record));
  }
  return (*fields)[index];
}

}  // namespace brine::detail

namespace brine::numpy {

bool Scalar::is_masked() const noexcept {
  return !mask_.empty() && std::find(mask_.begin(), mask_.end(), std::byte{0}) == mask_.end();
}

ByteSpan Scalar::bytes() const noexcept {
  if (dtype_.kind() != Kind::bytes) return bytes_;
  return bytes_.first(chars_of(bytes_).find_last_not_of('\0') + 1);
}

void Scalar::read(std::span<std::byte> output, DType target) const {
  detail::require_unmasked(*this);
  if (object_) return detail::read_python_number(*object_, output, target);
  detail::read_stored_number(*this, output, target);
}

std::string Scalar::string() const {
  detail::require_unmasked(*this);
  if (object_) return std::string(detail::numpy_text(*object_));
  if (dtype_.kind() == Kind::bytes) return std::string(chars_of(bytes()));
  if (dtype_.kind() == Kind::unicode) return detail::utf8_of_utf32(bytes_, dtype_.is_big_endian());
  detail::fail(ErrorCode::wrong_type, "expected strings, found dtype {}", dtype_.name().substr(0, 200));
}

std::string Scalar::text() const {
  // The types of ml_dtypes print as the float32 that holds them exactly.
  const std::size_t size = detail::is_extension_dtype(dtype_) ? (dtype_.kind() == Kind::complex ? 2 : 1) * sizeof(float)
                                                              : item_size(detail::number_dtype(dtype_));
  switch (dtype_.kind()) {
    case Kind::boolean: return as<bool>() ? "True" : "False";
    case Kind::signed_integer: return std::to_string(as<std::int64_t>());
    case Kind::unsigned_integer: return std::to_string(as<std::uint64_t>());
    case Kind::floating: return detail::numpy_float_text(as<double>(), size);
    case Kind::complex: return detail::numpy_complex_text(as<std::complex<double>>(), size);
    case Kind::datetime: return detail::datetime64_text(as<std::int64_t>(), dtype_.time_unit());
    default: return detail::timedelta64_text(as<std::int64_t>(), dtype_.time_unit());
  }
}

Scalar Scalar::field(std::string_view name) const { return field(detail::field_index(dtype_, name)); }

Scalar Scalar::field(std::size_t index) const {
  const auto fields = dtype_.fields();
  if (index >= fields.size()) detail::fail(ErrorCode::not_found, "no field {} among {}", index, fields.size());
  Scalar part(fields[index].dtype);
  if (!mask_.empty()) {
    part.mask_ = mask_.subspan(detail::NumpyAccess::node(dtype_).mask_offsets[index],
                               detail::NumpyAccess::node(part.dtype_).values);
  }
  if (object_) {
    part.object_ = detail::listed_field(*object_, index);
  } else {
    part.bytes_ = bytes_.subspan(fields[index].offset, part.dtype_.item_size());
  }
  return part;
}

Array Scalar::subarray() const {
  if (dtype_.kind() != Kind::subarray) {
    detail::fail(ErrorCode::wrong_type, "expected a subarray, found dtype {}", dtype_.name().substr(0, 200));
  }
  const auto plane = [&](ByteSpan bytes, std::uint64_t size) {
    return Array::Plane{bytes, detail::row_major_strides(dtype_.shape(), static_cast<std::int64_t>(size))};
  };
  Array array = object_ ? detail::listed_subarray(*object_, dtype_) : Array(dtype_.base());
  if (!object_) {
    array.shape_.assign(dtype_.shape().begin(), dtype_.shape().end());
    array.size_ = detail::to_size(detail::element_count(array.shape_));
    array.data_ = plane(bytes_, array.dtype_.item_size());
  }
  if (!mask_.empty()) array.mask_ = plane(mask_, detail::NumpyAccess::node(array.dtype_).values);
  return array;
}

}  // namespace brine::numpy
