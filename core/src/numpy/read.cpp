// From values to views.

#include "numpy/access.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <numeric>

namespace brine::detail {
namespace {

numpy::Shape dense_strides(numpy::Shape shape, std::uint64_t item_size, bool fortran) {
  if (fortran) std::reverse(shape.begin(), shape.end());
  numpy::Shape strides = row_major_strides(shape, static_cast<std::int64_t>(item_size));
  if (fortran) std::reverse(strides.begin(), strides.end());
  return strides;
}

ByteSpan bytes_for_shape(Value data, Dims shape, std::size_t item_size, std::string_view what) {
  const ByteSpan bytes = numpy_bytes(data);
  if (const std::uint64_t needed = numpy_byte_size(shape, item_size); needed != bytes.size()) {
    fail(ErrorCode::malformed, "the shape and dtype of a NumPy array need {} bytes of {}, but there are {}", needed,
         what, bytes.size());
  }
  return bytes;
}

Items objects_for_shape(Value data, std::size_t size) {
  const auto list = data.get_if<List>();
  if (!list || list->size() != size) {
    fail(ErrorCode::malformed, "the shape of a NumPy array needs a list of {} objects, not {}", size, describe(data));
  }
  return *list;
}

numpy::Shape permuted(const numpy::Shape& numbers, const numpy::Shape& axes) {
  numpy::Shape identity(numbers.size());
  std::iota(identity.begin(), identity.end(), 0);
  if (!std::is_permutation(axes.begin(), axes.end(), identity.begin(), identity.end())) {
    fail(ErrorCode::malformed, "the axes of a NumPy array are no permutation");
  }
  numpy::Shape result;
  for (const std::int64_t axis : axes) result.push_back(numbers[axis]);
  return result;
}

template <class Read>
auto read_alone(Read read, Value value, const Limits& limits) {
  Budget budget = EntryPoint::budget_for(value, limits);
  return read(value, limits, budget.work());
}

}  // namespace

numpy::Array NumpyAccess::array(const ArrayForm& form, numpy::Dtype dtype, const Limits& limits) {
  numpy::Array array(std::move(dtype));
  const NumpyDtype& type = node(array.dtype_);
  array.shape_ = numpy_shape(form.shape, limits);
  array.size_ = to_size(element_count(array.shape_));
  array.subclass_ = form.subclass;

  const auto plane = [&](Value data, std::uint64_t item_size, std::string_view what) {
    return numpy::Array::Plane{bytes_for_shape(data, array.shape_, item_size, what),
                               dense_strides(array.shape_, item_size, form.fortran)};
  };
  if (type.has_objects) {
    array.objects_ = objects_for_shape(form.data, array.size_);  // in row-major order, whatever `fortran` says
  } else {
    array.data_ = plane(form.data, type.item_size, "data");
  }
  if (form.mask) array.mask_ = plane(*form.mask, std::min<std::uint64_t>(type.values, INT64_MAX), "mask");
  if (!form.axes.is_none()) {
    const numpy::Shape axes = numpy_shape(form.axes, limits);
    array.shape_ = permuted(array.shape_, axes);
    array.data_.strides = permuted(array.data_.strides, axes);
  }
  return array;
}

numpy::Scalar NumpyAccess::scalar(numpy::Dtype dtype, ByteSpan bytes, std::optional<Value> object) {
  numpy::Scalar scalar(std::move(dtype));
  scalar.bytes_ = bytes;
  scalar.object_ = object;
  return scalar;
}

numpy::Array read_numpy_array(Value array, const Limits& limits, Account& work) {
  const ArrayForm form = array_form(array.resolved());
  numpy::Array view = NumpyAccess::array(form, read_numpy_dtype(form.dtype, limits, work), limits);
  work.spend_nodes(view.shape().size());
  work.spend_nodes(add_saturating(0, view.element_count(), NumpyAccess::node(view.dtype()).empty_values));
  if (form.mask) work.spend(numpy_bytes(*form.mask).size());
  return view;
}

numpy::Scalar read_numpy_scalar(Value scalar, const Limits& limits, Account& work) {
  scalar = scalar.resolved();
  if (!numpy::is_scalar(scalar)) fail_wrong_type("a NumPy scalar", scalar);
  const Tuple args = scalar.as<Object>().args();
  if (args.size() != 2) fail(ErrorCode::malformed, "a NumPy scalar needs a dtype and data");

  numpy::Dtype dtype = read_numpy_dtype(args[0], limits, work);
  if (dtype.kind() == numpy::Kind::object) return NumpyAccess::scalar(std::move(dtype), {}, args[1]);
  if (dtype.has_objects()) return read_numpy_array(args[1], limits, work).at({});  // saved as an array of no dimensions

  const ByteSpan bytes = numpy_bytes(args[1]);
  if (bytes.size() != dtype.item_size()) {
    fail(ErrorCode::malformed, "a NumPy scalar needs {} bytes, but there are {}", dtype.item_size(), bytes.size());
  }
  work.spend_nodes(NumpyAccess::node(dtype).empty_values);
  return NumpyAccess::scalar(std::move(dtype), bytes);
}

std::optional<DType> find_numeric_dtype(Value array) noexcept {
  try {
    return numpy::is_array(array) ? numeric_dtype(dtype_form(array_form(array).dtype).code) : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;  // it makes no such claim
  }
}

std::optional<Items> find_array_objects(Value array) noexcept {
  try {
    return numpy::is_array(array) ? array_form(array).data.get_if<List>() : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::optional<numpy::Shape> find_array_shape(Value array, const Limits& limits) {
  try {
    const ArrayForm form = array_form(array);
    if (!form.axes.is_none()) return std::nullopt;
    numpy::Shape shape = numpy_shape(form.shape, limits);
    static_cast<void>(numpy_byte_size(shape, item_size(DType::complex128)));  // refuses sizes that could overflow
    return shape;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace brine::detail

namespace brine::numpy {

Dtype::Dtype(Value dtype, const Limits& limits) : Dtype(detail::read_alone(detail::read_numpy_dtype, dtype, limits)) {}
Array::Array(Value array, const Limits& limits) : Array(detail::read_alone(detail::read_numpy_array, array, limits)) {}
Scalar::Scalar(Value scalar, const Limits& limits)
    : Scalar(detail::read_alone(detail::read_numpy_scalar, scalar, limits)) {}

}  // namespace brine::numpy
