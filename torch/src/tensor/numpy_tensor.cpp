#include <brine/internal/fail.hpp>
#include <brine/internal/numpy.hpp>

#include "tensor/storage_data.hpp"
#include "tensor/tensor_data.hpp"

namespace brine::detail {
namespace {

Tensor view_of_array(const numpy::Array& array, DType dtype, const ShareBytes& share, const Limits& limits) {
  const Strided elements = strided_of(array);
  boost::container::small_vector<std::int64_t, 8> strides;
  for (const std::int64_t stride : array.strides()) strides.push_back(stride / static_cast<int>(item_size(dtype)));
  return strided_tensor(share(elements.bytes, {.dtype = dtype, .is_big_endian = elements.big_endian}), dtype,
                        {array.shape(), {strides.data(), strides.size()}}, limits);
}

}  // namespace

ShareBytes sharing_with(const Document& document) {
  return [&document](ByteSpan bytes, StorageInfo&& info) {
    return memory_storage(std::move(info), document.share(bytes));
  };
}

std::optional<Tensor> numpy_tensor(Value value, const ShareBytes& share, const Limits& limits, Account& work) {
  if (!numpy::is_array(value) || find_array_objects(value)) return std::nullopt;
  try {
    const numpy::Array array = read_numpy_array(value, limits, work);
    const numpy::Shape& shape = array.shape();
    if (const std::optional<DType> dtype = array.dtype().numeric()) return view_of_array(array, *dtype, share, limits);
    if (is_extension_dtype(array.dtype())) {
      return unreadable_tensor({ErrorCode::unsupported, "PyTorch has no such dtype; read it as a NumPy array"},
                               array.dtype().name(), {shape, {}}, limits);
    }
    if (array.dtype().kind() != numpy::Kind::floating && array.dtype().kind() != numpy::Kind::complex) return {};
    return unreadable_tensor(
        {ErrorCode::unsupported, "the format of a long double depends on the machine that wrote it"},
        array.dtype().name(), {shape, {}}, limits);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    work.spend(price::rethrown_exception);
    const std::optional<DType> dtype = find_numeric_dtype(value);
    const numpy::Shape shape = find_array_shape(value, limits).value_or(numpy::Shape());
    return unreadable_tensor(error, dtype ? name_of(*dtype) : "unknown", {shape, {}}, limits);
  }
}

}  // namespace brine::detail
