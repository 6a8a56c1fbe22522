// A tensor's row in the table of known types: it is an array, whose elements are given as NumPy's.

#include <brine/convert.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/load.hpp>
#include <brine/known_type.hpp>
#include <brine/numpy.hpp>

#include "tensor/readers.hpp"
#include "tensor/storage_data.hpp"
#include "tensor/tensor_text.hpp"

namespace brine::detail {
namespace {

/// The narrowest of NumPy's dtypes that holds every value.
DType array_dtype(DType dtype) {
  switch (kind_of(dtype)) {
    case DTypeKind::complex: return dtype == DType::complex128 ? dtype : DType::complex64;
    case DTypeKind::floating: return dtype == DType::float64 || dtype == DType::float16 ? dtype : DType::float32;
    case DTypeKind::quantized:
    case DTypeKind::opaque: return DType::float32;
    default: return dtype;
  }
}

Value array_of(const Tensor& tensor, Builder& builder) {
  if (const std::optional<Error> reason = tensor.why_unreadable()) throw Error(*reason);
  const TensorData& data = data_of(tensor);
  const DType dtype = array_dtype(tensor.dtype());
  const numpy::Shape shape(tensor.shape().begin(), tensor.shape().end());
  if (dtype == tensor.dtype() && is_stored_as_read(data) && TensorAccess::data(*data.storage).is_resident()) {
    // The native lives as long as the array; and to own its storage could be to own the document.
    return numpy::make_array(builder, dtype, shape, Buffer::borrow(tensor.bytes().bytes()));
  }
  budget_of(builder).memory().spend(tensor.size_bytes(dtype));
  builder.spend(read_cost(tensor));
  std::vector<std::byte> elements(to_size(tensor.size_bytes(dtype)));
  tensor.read(elements, dtype);
  return numpy::make_array(builder, dtype, shape, Buffer(std::move(elements)));
}

Value tensor_elements(Value value, Builder& builder) {
  const Tensor& tensor = value.native<Tensor>();
  if (tensor.layout() != pytorch::Layout::nested) return array_of(tensor, builder);
  budget_of(builder).memory().spend(components_cost(tensor));
  std::vector<Value> components;
  for (const Tensor& component : tensor.components()) components.push_back(array_of(component, builder));
  return numpy::make_object_array(builder, {std::ssize(components)}, components);
}

}  // namespace
}  // namespace brine::detail

const brine::KnownType& brine::pytorch::Tensor::known_type() {
  static const KnownType row{
      .role = Role::array,
      .elements = detail::tensor_elements,
      .is_scalar = [](Value value) { return value.native<Tensor>().shape().empty(); },
      .repr = [](Value value, Conversion& conversion,
                 bool abridged) { return detail::tensor_text(value.native<Tensor>(), abridged, conversion.budget()); },
  };
  return row;
}
