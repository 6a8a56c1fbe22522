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
  std::vector<std::byte> data;
  data.reserve(array.element_count() * array.dtype().item_size());
  detail::stream_stored_elements(array, [&](ByteSpan piece) { data.insert(data.end(), piece.begin(), piece.end()); });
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
