#include "numpy/access.hpp"

#include <brine/convert.hpp>
#include <brine/internal/fail.hpp>

namespace brine {

numpy::Array Converter<numpy::Array>::from(Value value, Conversion& conversion) {
  conversion.spend(1, sizeof(detail::NumpyDtype));
  return detail::read_numpy_array(value, conversion.limits(), conversion.work());
}

numpy::Scalar Converter<numpy::Scalar>::from(Value value, Conversion& conversion) {
  conversion.spend(1, sizeof(detail::NumpyDtype));
  return detail::read_numpy_scalar(value, conversion.limits(), conversion.work());
}

numpy::Dtype Converter<numpy::Dtype>::from(Value value, Conversion& conversion) {
  conversion.spend(1, sizeof(detail::NumpyDtype));
  return detail::read_numpy_dtype(value, conversion.limits(), conversion.work());
}

Value Converter<numpy::Array>::make(Builder& builder, const numpy::Array& array) {
  if (array.subclass() || array.mask() || (array.element_count() > 0 && array[0].object())) {
    detail::fail(ErrorCode::unsupported, "an array with objects, a mask or a class of its own needs Builder::import");
  }
  // Any dtype is copied as one more dimension, of bytes.
  numpy::Shape shape = array.shape();
  numpy::Shape strides = array.strides();
  shape.push_back(static_cast<std::int64_t>(array.dtype().item_size()));
  strides.push_back(1);
  std::vector<std::byte> data(detail::element_count(shape));
  if (!data.empty()) detail::copy_elements({array.stored_bytes(), {DType::uint8, shape, strides}}, DType::uint8, data);
  return numpy::make_array(builder, array.dtype(), array.shape(), std::move(data));
}

Value Converter<numpy::Scalar>::make(Builder& builder, const numpy::Scalar& scalar) {
  if (scalar.object() || detail::NumpyAccess::is_partly_masked(scalar)) {
    detail::fail(ErrorCode::unsupported, "an element that is an object or is masked cannot be made a NumPy scalar");
  }
  return numpy::make_scalar(builder, scalar.dtype(), detail::NumpyAccess::stored_bytes(scalar));
}

Value Converter<numpy::Dtype>::make(Builder& builder, const numpy::Dtype& dtype) {
  return numpy::make_dtype(builder, dtype);
}

}  // namespace brine
