// NumPy's arrays and scalars.

#include "arrays.hpp"

#include "buffers.hpp"
#include "objects.hpp"

#include <brine/numpy.hpp>

#include <array>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_NUMPY_OPAQUE == static_cast<int>(numpy::Kind::opaque));

struct c::ArrayView {
  numpy::Array array;
  /// Set for a scalar, which is viewed as an array of no dimensions that was made in here.
  std::shared_ptr<const Builder> scratch{};
  std::string dtype_name = array.dtype().name();
};

namespace {

ArrayView view_scalar(Value value, const Limits& limits) {
  const numpy::Scalar scalar(value, limits);
  auto scratch = std::make_shared<Builder>();
  if (scalar.dtype().has_objects()) return {numpy::Array(value.as<Object>().args()[1], limits), scratch};
  std::string padded(chars_of(scalar.bytes()));
  padded.resize(scalar.dtype().item_size());
  return {numpy::Array(numpy::make_array(*scratch, scalar.dtype(), {}, std::move(padded)), limits), scratch};
}

brine_array_info describe_array(const ArrayView& view) {
  const numpy::Array& array = view.array;
  const numpy::Dtype& dtype = array.dtype();
  return {.kind = static_cast<std::int32_t>(dtype.kind()),
          .dtype = numpy_dtype_to_c(dtype),
          .dtype_name = string_to_c(view.dtype_name),
          .item_size = dtype.item_size(),
          .rank = array.shape().size(),
          .shape = array.shape().data(),
          .strides = array.strides().empty() ? nullptr : array.strides().data(),
          .element_count = array.element_count(),
          .stored_bytes = to_c(array.stored_bytes()),
          .field_count = dtype.fields().size(),
          .time_unit = string_to_c(dtype.time_unit().name),
          .time_multiple = dtype.time_unit().multiple,
          .subclass = array.subclass() ? to_c(*array.subclass()) : brine_none(),
          .is_scalar = view.scratch != nullptr,
          .is_big_endian = dtype.is_big_endian(),
          .has_objects = dtype.has_objects(),
          .has_mask = array.mask().has_value()};
}

std::string text_of(const numpy::Scalar& element) {
  const numpy::Kind kind = element.dtype().kind();
  if (kind == numpy::Kind::opaque) return std::string(chars_of(element.bytes()));
  const bool is_string = kind == numpy::Kind::bytes || kind == numpy::Kind::unicode || element.object();
  return is_string ? element.as<std::string>() : element.text();
}

}  // namespace

brine_dtype c::numpy_dtype_to_c(const numpy::Dtype& dtype) noexcept {
  using enum DType;
  constexpr std::array shared{boolean, int8,   int16,   int32,   int64,   uint8,     uint16,
                              uint32,  uint64, float16, float32, float64, complex64, complex128};
  const std::optional<DType> own = dtype.numeric();
  return own && std::ranges::find(shared, *own) != shared.end() ? static_cast<brine_dtype>(*own) : BRINE_DTYPE_UNKNOWN;
}

brine_status brine_as_array(brine_value value, const brine_limits* limits, brine_array** array, brine_error** error) {
  return give(array, error, [&] {
    const Value viewed = from_c(value).resolved();
    return numpy::is_scalar(viewed) ? view_scalar(viewed, from_c(limits))
                                    : ArrayView{numpy::Array(viewed, from_c(limits))};
  });
}

brine_status brine_array_own_state(brine_value value, size_t first, brine_value* parts, size_t capacity, size_t* total,
                                   brine_error** error) {
  return guard(error, [&] { Page{first, parts, capacity, total}.fill(numpy::own_state(from_c(value))); });
}

void brine_array_free(brine_array* array) { adopt(array); }

brine_status brine_array_describe(const brine_array* array, brine_array_info* info, size_t info_size,
                                  brine_error** error) {
  return guard(error, [&] { store_info(describe_array(unwrap(array)), info, info_size); });
}

brine_status brine_array_read_range(const brine_array* array, uint64_t first, brine_dtype dtype, void* data,
                                    size_t size, int32_t threads, brine_error** error) {
  return guard(error, [&] {
    unwrap(array).array.read_range(in_memory(first), room_of(data, size), dtype_from_c(dtype), threads_from_c(threads));
  });
}

brine_status brine_array_text(const brine_array* array, uint64_t index, brine_output output, brine_error** error) {
  return guard(error, [&] {
    Output(output).stream(
        [&](const Writer& writer) { writer(bytes_of(text_of(unwrap(array).array[in_memory(index)]))); });
  });
}

brine_status brine_array_objects(const brine_array* array, size_t first, brine_value* objects, size_t capacity,
                                 size_t* total, brine_error** error) {
  return guard(error, [&] {
    const numpy::Array& elements = unwrap(array).array;
    if (!elements.dtype().has_objects()) {
      refuse("an array of " + unwrap(array).dtype_name + " holds no Python values", ErrorCode::wrong_type);
    }
    // One by one, because a field of records has no list of its own.
    const std::size_t count = Page{first, objects, capacity, total}.open(elements.element_count());
    for (std::size_t i = 0; i < count; ++i) {
      const numpy::Scalar element = elements[first + i];
      if (element.is_masked()) refuse("this element is masked; read it from the unmasked data", ErrorCode::no_data);
      objects[i] = to_c(element.object().value_or(Value()));
    }
  });
}

brine_status brine_array_field(const brine_array* array, size_t index, brine_string* name, brine_array** field,
                               brine_error** error) {
  return give(field, error, [&] {
    const ArrayView& records = unwrap(array);
    const std::span<const numpy::Field> fields = records.array.dtype().fields();
    if (index >= fields.size()) refuse("the array has no field " + std::to_string(index), ErrorCode::not_found);
    if (name != nullptr) *name = string_to_c(fields[index].name);
    return ArrayView{records.array.field(fields[index].name), records.scratch};
  });
}

brine_status brine_array_unmask(const brine_array* array, brine_array** data, brine_array** mask, brine_error** error) {
  if (mask != nullptr) *mask = nullptr;
  std::unique_ptr<ArrayView> hidden;
  const brine_status status = give(data, error, [&] {
    need(mask, "mask");
    const std::optional<numpy::Array> found = unwrap(array).array.mask();
    if (!found) refuse("the array has no mask", ErrorCode::not_found);
    hidden = std::make_unique<ArrayView>(ArrayView{*found});
    return ArrayView{unwrap(array).array.unmasked()};
  });
  if (status == BRINE_OK) *mask = wrap<brine_array>(*hidden.release());
  return status;
}

brine_status brine_make_array(brine_builder* builder, brine_string dtype, const int64_t* shape, size_t rank,
                              bool is_fortran_order, brine_buffer bytes, brine_value* made, brine_error** error) {
  GivenBuffer given(bytes);
  return store(made, error, [&] {
    return numpy::make_array(unwrap(builder), numpy::Dtype::parse(from_c(dtype)), dims_from_c(shape, rank),
                             given.take(), is_fortran_order ? numpy::Order::fortran : numpy::Order::c);
  });
}

brine_status brine_make_object_array(brine_builder* builder, const int64_t* shape, size_t rank,
                                     const brine_value* elements, size_t count, brine_value* made,
                                     brine_error** error) {
  return store(made, error, [&] {
    const std::vector<Value> values = values_from_c(elements, count);
    return numpy::make_object_array(unwrap(builder), dims_from_c(shape, rank), values);
  });
}

brine_status brine_make_scalar(brine_builder* builder, brine_string dtype, brine_bytes bytes, brine_value* made,
                               brine_error** error) {
  return store(made, error,
               [&] { return numpy::make_scalar(unwrap(builder), numpy::Dtype::parse(from_c(dtype)), from_c(bytes)); });
}
