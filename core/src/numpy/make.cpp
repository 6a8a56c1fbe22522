// From C++ data to values.

#include "numpy/access.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <cstring>

namespace brine::detail {
namespace {

// NumPy trusts the flags in a dtype's state, so they must be the ones that it would have computed.
constexpr int flags_of_object = 0x3F;
constexpr int flags_of_unicode = 0x08;
constexpr int flags_of_record = 0x10;
constexpr int flags_of_extension = 0x40;
constexpr int flags_from_fields = 0x1B;

// NOLINTBEGIN(misc-no-recursion): dtypes nest no deeper than max_dtype_depth
int flags_of_dtype(const numpy::Dtype& dtype) {
  switch (dtype.kind()) {
    case numpy::Kind::object: return flags_of_object;
    case numpy::Kind::unicode: return flags_of_unicode;
    case numpy::Kind::subarray: return flags_of_dtype(dtype.base());
    case numpy::Kind::record: break;
    default: return is_extension_dtype(dtype) ? flags_of_extension : 0;
  }
  int flags = flags_of_record;
  for (const numpy::Field& field : dtype.fields()) flags |= flags_of_dtype(field.dtype) & flags_from_fields;
  return flags;
}

int alignment_of_dtype(const numpy::Dtype& dtype) {
  const auto size = static_cast<int>(dtype.item_size());
  switch (dtype.kind()) {
    case numpy::Kind::subarray: return alignment_of_dtype(dtype.base());
    case numpy::Kind::bytes:
    case numpy::Kind::opaque:
    case numpy::Kind::record: return 1;
    case numpy::Kind::unicode: return 4;
    case numpy::Kind::complex: return size / 2;
    default: return size;
  }
}

/// The names in order, and the dict of fields, in which a title is a key too.
std::pair<Value, Value> spell_fields(Builder& builder, const numpy::Dtype& record) {
  std::vector<Value> names;
  const Dict fields = builder.dict();
  for (const numpy::Field& field : record.fields()) {
    // Python 2 could write such a name, but today's NumPy would not load it.
    if (!is_utf8(field.name, Surrogates::allow)) fail(ErrorCode::unsupported, "the name of a field is not UTF-8");
    std::vector<Value> parts{numpy::make_dtype(builder, field.dtype), static_cast<std::int64_t>(field.offset)};
    if (field.title) parts.emplace_back(builder.str(*field.title));
    const Tuple entry = builder.tuple(parts);
    builder.set_item(fields, names.emplace_back(builder.str(field.name)), entry);
    if (field.title) builder.set_item(fields, parts[2], entry);
  }
  return {builder.tuple(names), fields};
}

Tuple spell_dtype_state(Builder& builder, const numpy::Dtype& dtype) {
  const numpy::Kind kind = dtype.kind();
  const bool is_extension = is_extension_dtype(dtype);
  const char order = is_extension && !dtype.is_big_endian() ? '<' : byte_order_of(dtype);
  const bool is_time = kind == numpy::Kind::datetime || kind == numpy::Kind::timedelta;
  const bool is_sized = is_extension || has_flexible_size(NumpyAccess::node(dtype).letter);
  const auto [names, fields] = kind == numpy::Kind::record ? spell_fields(builder, dtype) : std::pair<Value, Value>();
  Value subarray;
  if (kind == numpy::Kind::subarray) {
    subarray = builder.tuple({numpy::make_dtype(builder, dtype.base()), spell_shape(builder, dtype.shape())});
  }
  std::vector<Value> state{is_time ? 4 : 3,
                           builder.str({&order, 1}),
                           subarray,
                           names,
                           fields,
                           is_sized ? static_cast<int>(dtype.item_size()) : -1,
                           is_sized ? alignment_of_dtype(dtype) : -1,
                           flags_of_dtype(dtype)};
  if (is_time) {
    const auto [unit, multiple] = dtype.time_unit();
    state.emplace_back(builder.tuple({Value(), builder.tuple({builder.bytes(bytes_of(unit)), multiple, 1, 1})}));
  }
  return builder.tuple(state);
}
// NOLINTEND(misc-no-recursion)

void require_plain_bytes(const numpy::Dtype& dtype, Dims shape, std::size_t size) {
  if (dtype.has_objects())
    fail(ErrorCode::invalid_argument, "objects cannot be made from bytes; use make_object_array");
  if (dtype.kind() == numpy::Kind::subarray) {
    fail(ErrorCode::invalid_argument, "only a field can be a subarray; add its dimensions to the shape instead");
  }
  if (const std::uint64_t needed = numpy_byte_size(shape, dtype.item_size()); needed != size) {
    fail(ErrorCode::mismatch, "the shape{} and dtype need {} bytes, but the data has {}",
         shape.empty() ? ", which has no dimensions," : "", needed, size);
  }
}

void require_element_count(Dims shape, std::size_t count) {
  if (const std::uint64_t needed = element_count(shape); needed != count) {
    fail(ErrorCode::mismatch, "the shape needs {} elements, but there are {}", needed, count);
  }
}

Value spell_ndarray(Builder& builder, const numpy::Dtype& dtype, Dims shape, bool fortran, Value data) {
  return spell_array(builder, builder.global("numpy", "ndarray"), spell_shape(builder, shape),
                     numpy::make_dtype(builder, dtype), fortran, data);
}

std::u32string code_points_of(std::string_view text) {
  if (text.ends_with('\0')) fail(ErrorCode::invalid_argument, "NumPy would drop the NUL at the end of a string");
  std::u32string codes;
  while (!text.empty()) {
    const auto code = take_code_point(text);
    if (!code) fail(ErrorCode::invalid_argument, "a string for a NumPy array is not valid UTF-8");
    codes += *code;
  }
  return codes;
}

}  // namespace
}  // namespace brine::detail

namespace brine::numpy {

// NOLINTNEXTLINE(misc-no-recursion): dtypes nest no deeper than max_dtype_depth
Value make_dtype(Builder& builder, const Dtype& dtype) {
  if (dtype.kind() == Kind::string) detail::fail(ErrorCode::unsupported, "NumPy 1 has no StringDType; use U or object");
  const detail::ExtensionType* const extension = detail::NumpyAccess::node(dtype).extension;
  const Value code = extension != nullptr ? Value(builder.global(detail::extension_module, extension->name))
                                          : builder.str(detail::type_code_text(dtype));
  const Value made = builder.call(builder.global("numpy", "dtype"), {code, false, true});
  builder.set_state(made, detail::spell_dtype_state(builder, dtype));
  return made;
}

Value make_array(Builder& builder, const Dtype& dtype, const Shape& shape, Buffer data, Order order) {
  detail::require_plain_bytes(dtype, shape, data.size());
  return detail::spell_ndarray(builder, dtype, shape, order == Order::fortran, builder.bytes(std::move(data)));
}

Value make_object_array(Builder& builder, const Shape& shape, detail::Values elements) {
  detail::require_element_count(shape, elements.size());
  return detail::spell_ndarray(builder, Dtype::parse("O"), shape, false, builder.list(elements));
}

Value make_string_array(Builder& builder, const Shape& shape, std::span<const std::string> elements) {
  detail::require_element_count(shape, elements.size());
  std::size_t width = 1;
  for (const std::string& text : elements) width = std::max(width, detail::code_points_of(text).size());
  const Dtype dtype = detail::plain_dtype({'U', width * sizeof(char32_t)}, false);

  std::vector<std::byte> data(detail::to_size(detail::numpy_byte_size(shape, dtype.item_size())));
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const std::u32string codes = detail::code_points_of(elements[i]);
    std::memcpy(&data[i * dtype.item_size()], codes.data(), codes.size() * sizeof(char32_t));
  }
  return make_array(builder, dtype, shape, std::move(data));
}

Value make_scalar(Builder& builder, const Dtype& dtype, ByteSpan data) {
  detail::require_plain_bytes(dtype, {}, data.size());
  return detail::spell_scalar(builder, make_dtype(builder, dtype), builder.bytes(data));
}

}  // namespace brine::numpy
