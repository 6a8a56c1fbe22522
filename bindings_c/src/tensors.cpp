#include "tensors.hpp"

#include "buffers.hpp"

#include <brine/convert.hpp>

using namespace brine;
using namespace brine::c;
using pytorch::Tensor;

static_assert(BRINE_LAYOUT_OTHER == static_cast<int>(pytorch::Layout::other));

namespace {

pytorch::ReadOptions reading_with(std::int32_t threads) { return {threads_from_c(threads)}; }

template <class... Elements>
ByteSpan view_as_one_of(const Tensor& tensor, DType dtype) {
  ByteSpan bytes;
  const bool is_found =
      ((dtype == dtype_of<Elements> && (bytes = std::as_bytes(tensor.view<Elements>()), true)) || ...);
  if (!is_found) refuse("C has no type for " + std::string(name_of(dtype)) + "; use brine_tensor_bytes");
  return bytes;
}

std::optional<Tensor> find_part(const Tensor& tensor, std::int32_t which) {
  const std::optional<pytorch::Storage> storage = tensor.storage();
  const std::optional<pytorch::SparseParts> sparse = tensor.sparse_parts();
  const std::optional<pytorch::Quantization> quantized = tensor.quantization();
  const std::optional<Tensor> none;
  switch (which) {
    case BRINE_PART_STORAGE: return storage ? Tensor(*storage) : none;
    case BRINE_PART_INDICES: return sparse ? sparse->indices : none;
    case BRINE_PART_COMPRESSED_INDICES: return sparse ? sparse->compressed_indices : none;
    case BRINE_PART_VALUES: return sparse ? sparse->values : none;
    case BRINE_PART_INTEGERS: return quantized ? quantized->integers : none;
    case BRINE_PART_SCALES: return quantized ? quantized->scales : none;
    case BRINE_PART_ZERO_POINTS: return quantized ? quantized->zero_points : none;
    default: refuse(std::to_string(which) + " is no part of a tensor");
  }
}

}  // namespace

brine_tensor_info c::tensor_to_c(const Tensor& tensor, std::string_view name) {
  const std::optional<pytorch::Storage> storage = tensor.storage();
  const std::optional<pytorch::Quantization> quantized = tensor.quantization();
  return {.tensor = wrap<const brine_tensor>(tensor),
          .name = string_to_c(name),
          .dtype = static_cast<brine_dtype>(tensor.dtype()),
          .layout = static_cast<brine_layout>(tensor.layout()),
          .dtype_name = string_to_c(tensor.dtype_name()),
          .device = string_to_c(tensor.device()),
          .rank = tensor.shape().size(),
          .shape = tensor.shape().data(),
          .strides = tensor.strides().data(),
          .storage_offset = tensor.storage_offset(),
          .element_count = tensor.element_count(),
          .size_bytes = tensor.size_bytes(),
          .identity = reinterpret_cast<std::uintptr_t>(tensor.identity()),
          .storage_identity = storage ? reinterpret_cast<std::uintptr_t>(storage->identity()) : 0,
          .storage_size_bytes = storage ? storage->size_bytes() : 0,
          .storage_key = string_to_c(storage ? storage->key() : ""),
          .quantization_axis = quantized && quantized->axis ? static_cast<std::int64_t>(*quantized->axis) : -1,
          .is_readable = !tensor.why_unreadable(),
          .is_contiguous = tensor.is_contiguous(),
          .is_parameter = tensor.is_parameter(),
          .requires_grad = tensor.requires_grad(),
          .is_conj = tensor.is_conj(),
          .is_neg = tensor.is_neg(),
          .is_meta = tensor.is_meta(),
          .is_quantized = quantized.has_value()};
}

const char* brine_layout_name(brine_layout layout) {
  return layout >= 0 && layout <= BRINE_LAYOUT_OTHER ? name_of(static_cast<pytorch::Layout>(layout)).data() : "unknown";
}

brine_status brine_as_tensor(brine_value value, brine_tensor** tensor, brine_error** error) {
  return give(tensor, error, [&] { return from_c(value).as<Tensor>(); });
}

brine_status brine_tensor_new(brine_buffer bytes, brine_dtype dtype, const int64_t* shape, size_t rank,
                              brine_tensor** tensor, brine_error** error) {
  GivenBuffer given(bytes);
  return give(tensor, error, [&] { return Tensor(given.take(), dtype_from_c(dtype), span_of(shape, rank, "shape")); });
}

brine_status brine_tensor_new_view(const brine_tensor* base, brine_dtype dtype, const int64_t* shape,
                                   const int64_t* strides, size_t rank, int64_t offset, brine_tensor** tensor,
                                   brine_error** error) {
  return give(tensor, error, [&] {
    const std::optional<pytorch::Storage> storage = unwrap(base).storage();
    if (!storage) refuse("the base is no view of one storage", ErrorCode::wrong_type);
    return Tensor(*storage, dtype_from_c(dtype), span_of(shape, rank, "shape"), span_of(strides, rank, "strides"),
                  offset);
  });
}

brine_status brine_tensor_share(const brine_tensor* tensor, brine_tensor** copy, brine_error** error) {
  return give(copy, error, [&] { return unwrap(tensor); });
}

void brine_tensor_free(brine_tensor* tensor) { adopt(tensor); }

brine_status brine_tensor_describe(const brine_tensor* tensor, brine_tensor_info* info, size_t info_size,
                                   brine_error** error) {
  return guard(error, [&] { store_info(tensor_to_c(unwrap(tensor)), info, info_size); });
}

brine_status brine_tensor_size_bytes(const brine_tensor* tensor, brine_dtype dtype, size_t* size, brine_error** error) {
  return store(size, error, [&] {
    if (const std::optional<Error> reason = unwrap(tensor).why_unreadable()) throw Error(*reason);
    return in_memory(unwrap(tensor).size_bytes(dtype_from_c(dtype)));
  });
}

brine_status brine_tensor_view(const brine_tensor* tensor, brine_dtype dtype, brine_bytes* elements,
                               brine_error** error) {
  return store(elements, error, [&] {
    return view_as_one_of<float, double, bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
                          std::complex<float>, std::complex<double>>(unwrap(tensor), dtype_from_c(dtype));
  });
}

brine_status brine_tensor_bytes(const brine_tensor* tensor, int32_t threads, brine_buffer* elements,
                                brine_error** error) {
  clear(elements);
  return store(elements, error, [&] {
    auto owner = std::make_unique<Buffer>(unwrap(tensor).bytes(reading_with(threads)));
    const ByteSpan bytes = owner->bytes();
    return buffer_to_c(bytes, std::move(owner));
  });
}

brine_status brine_tensor_read(const brine_tensor* tensor, brine_dtype dtype, void* data, size_t size, int32_t threads,
                               brine_error** error) {
  return guard(error, [&] { unwrap(tensor).read(room_of(data, size), dtype_from_c(dtype), reading_with(threads)); });
}

brine_status brine_tensor_read_range(const brine_tensor* tensor, uint64_t first, brine_dtype dtype, void* data,
                                     size_t size, int32_t threads, brine_error** error) {
  return guard(error, [&] {
    unwrap(tensor).read_range(first, room_of(data, size), dtype_from_c(dtype), reading_with(threads));
  });
}

brine_status brine_tensor_stream(const brine_tensor* tensor, brine_dtype dtype, int32_t threads, brine_output output,
                                 brine_error** error) {
  return guard(error, [&] {
    Output(output).stream(
        [&](const Writer& writer) { unwrap(tensor).stream(writer, dtype_from_c(dtype), reading_with(threads)); });
  });
}

brine_status brine_tensor_crc32(const brine_tensor* tensor, int32_t threads, uint32_t* crc32, brine_error** error) {
  return store(crc32, error, [&] { return unwrap(tensor).crc32(reading_with(threads)); });
}

brine_status brine_tensor_position(const brine_tensor* tensor, uint64_t* offset, brine_buffer* file,
                                   brine_buffer* member, brine_error** error) {
  clear(file);
  clear(member);
  const brine_status status = store(offset, error, [&] {
    const std::optional<pytorch::Position> position = unwrap(tensor).position();
    if (!position) refuse("the input does not hold the tensor's elements as they are", ErrorCode::not_found);
    const std::u8string path = position->file.u8string();
    const std::optional<pytorch::Storage> storage = unwrap(tensor).storage();
    if (file != nullptr) *file = buffer_to_c(std::string(path.begin(), path.end()));
    if (member != nullptr) *member = buffer_to_c(storage ? storage->member() : std::string());
    return position->offset;
  });
  if (status != BRINE_OK) brine_buffer_free(file);
  return status;
}

brine_status brine_tensor_part(const brine_tensor* tensor, int32_t which, brine_tensor** part, brine_error** error) {
  return give(part, error, [&] {
    const std::optional<Tensor> found = find_part(unwrap(tensor), which);
    if (!found) refuse("the tensor has no such part", ErrorCode::not_found);
    return *found;
  });
}
