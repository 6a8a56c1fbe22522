#include "tables/read/numpy_columns.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/numpy.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "tables/read/instance.hpp"
#include "tables/read/object_columns.hpp"
#include "tables/write/scalar_text.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

/// So it is for objects, and for every field of a record that has any.
bool is_saved_as_values(const numpy::Array& array) noexcept { return array.strides().empty(); }

bool lies_in_row_major_order(const numpy::Array& array) noexcept {
  if (is_saved_as_values(array)) return false;
  auto step = static_cast<std::int64_t>(array.dtype().item_size());
  for (std::size_t i = array.shape().size(); i-- > 0; step *= array.shape()[i]) {
    if (array.shape()[i] != 1 && array.strides()[i] != step) return false;
  }
  return true;
}

/// Shared where the elements lie side by side, and else copied.
Buffer element_bytes(const numpy::Array& array, std::size_t first, std::size_t count, DType dtype,
                     const Context& context) {
  const std::size_t size = item_size(dtype);
  if (count == 0) return {};
  if (!array.dtype().is_big_endian() && lies_in_row_major_order(array)) {
    context.work().spend(count, size);
    return Buffer::borrow(array.stored_bytes()).slice(first * size, count * size);
  }
  context.work().spend(count, is_saved_as_values(array) ? price::table_object : price::table_run);
  std::vector<std::byte> bytes = context.allocate(count, size);
  array.read_range(first, bytes, dtype);
  return bytes;
}

DType numeric_dtype(const numpy::Array& array) {
  if (const auto dtype = array.dtype().numeric()) return *dtype;
  fail(ErrorCode::unsupported, "Arrow has no type for NumPy's {:.100}", array.dtype().name());
}

Array read_complex(const numpy::Array& array, std::size_t first, std::size_t count, const Context& context) {
  const DType dtype = numeric_dtype(array);
  const Buffer pairs = element_bytes(array, first, count, dtype, context);
  const std::size_t size = item_size(dtype) / 2;
  std::vector<ArrayPtr> parts;
  for (const std::size_t part : {0U, 1U}) {
    std::vector<std::byte> values = context.allocate(count, size);
    for (std::size_t row = 0; row < count; ++row)
      std::memcpy(&values[row * size], pairs.data() + (2 * row + part) * size, size);
    parts.push_back(make_array(
        {.type = number_type(brine::detail::stored_dtype(dtype)), .length = count, .values = std::move(values)}));
  }
  Array result = make_record(count, std::array<std::string, 2>{"real", "imag"}, parts);
  mark_nulls(result, context, [&](std::size_t row) {
    return std::isnan(parts[0]->floating(row)) || std::isnan(parts[1]->floating(row));
  });
  return result;
}

std::int64_t checked_product(std::int64_t count, std::int64_t factor) {
  std::int64_t product = 0;
  if (brine::detail::multiply_overflows(count, factor, product))
    fail(ErrorCode::out_of_range, "a time is beyond what Arrow can hold");
  return product;
}

std::int64_t days_to_month(std::int64_t months_since_1970) {
  using namespace std::chrono;
  const auto [cycles, month] = divide_down(months_since_1970, 4800);
  const sys_days first((year(1970) / January + months(month)) / 1);
  return checked_product(std::clamp<std::int64_t>(cycles, INT32_MIN, INT32_MAX), 146'097) +
         first.time_since_epoch().count();
}

/// The same rows with other counts, in this type.
template <class Convert>
Array recount(Array array, TypePtr type, const Context& context, Convert convert) {
  const std::size_t size = value_size(*type);
  context.work().spend(array.length, price::table_run);
  std::vector<std::byte> values = context.allocate(array.length, size);
  for (std::size_t row = 0; row < array.length; ++row) {
    const std::int64_t count = array.is_null(row) ? 0 : convert(array.integer(row));
    if (size == 4 && (count < INT32_MIN || count > INT32_MAX))
      fail(ErrorCode::out_of_range, "a date is beyond what Arrow can hold");
    std::memcpy(&values[row * size], &count, size);
  }
  array.type = std::move(type);
  array.values = std::move(values);
  return array;
}

ArrayPtr read_numpy_objects(const numpy::Array& array, std::size_t first, std::size_t count, Context& context) {
  // Only the field of a record has no list of its own.
  Items all;
  if (!attempt(context, [&] { all = array.objects(); })) return read_objects(Cells(all, first, count), context).all();
  context.work().spend(count, price::table_object);
  context.hold(count, sizeof(Value));
  std::vector<Value> cells(count);
  for (std::size_t row = 0; row < count; ++row) cells[row] = array[first + row].object().value_or(Value());
  return read_objects(Cells(cells), context).all();
}

Array read_times(const numpy::Array& source, std::size_t first, std::size_t count, Context& context) {
  const TypeId id = source.dtype().kind() == numpy::Kind::datetime ? TypeId::timestamp : TypeId::duration;
  const numpy::TimeUnit unit = source.dtype().time_unit();
  const std::optional<TimeUnit> same = find_unit(unit.name);
  Array array{.type = nullptr, .length = count};
  if (is_saved_as_values(source) && count > 0) {
    // NumPy then saves objects of `datetime` where those can hold the unit, and else the counts.
    array = *read_numpy_objects(source, first, count, context);
    if (array.type->stored != DType::int64 || !is_integer(*array.type)) return array;
  } else {
    array.values = element_bytes(source, first, count, DType::int64, context);
  }
  array.type = time_type(id, same.value_or(TimeUnit::seconds));
  mark_nats(array, context);
  if ((same && unit.multiple == 1) || (unit.name == "generic" && array.null_count == count)) return array;

  const auto times = [&](std::int64_t factor) {
    return [factor = checked_product(factor, unit.multiple)](std::int64_t units) {
      return checked_product(units, factor);
    };
  };
  const std::int64_t days = unit.name == "D" ? 1 : unit.name == "W" ? 7 : 0;
  const TypePtr date = make_type({.id = TypeId::date, .stored = DType::int32});
  if (id == TypeId::timestamp && days != 0) return recount(array, date, context, times(days));
  if (id == TypeId::timestamp && (unit.name == "M" || unit.name == "Y")) {
    const auto months = times(unit.name == "Y" ? 12 : 1);
    return recount(array, date, context, [&](std::int64_t units) { return days_to_month(months(units)); });
  }
  const std::int64_t factor = same ? 1 : unit.name == "m" ? 60 : unit.name == "h" ? 3600 : days * seconds_per_day;
  if (factor == 0) fail(ErrorCode::unsupported, "Arrow has no type for NumPy's {}", source.dtype().name());
  return recount(array, array.type, context, times(factor));
}

Array read_fixed_text(const numpy::Array& array, std::size_t first, std::size_t count, Context& context) {
  const bool is_text = array.dtype().kind() == numpy::Kind::unicode;
  context.work().spend(count, price::table_object + price::table_scan * array.dtype().item_size());
  context.hold(count, sizeof(std::string));
  std::vector<std::string> cells(count);
  bool is_escaped = false;
  for (std::size_t row = 0; row < count; ++row) {
    const auto cell = array[first + row].as<std::string>();
    context.hold(cell.size());
    cells[row] = is_text ? valid_text(cell, context) : cell;
    is_escaped = is_escaped || cells[row].size() != cell.size();
  }
  if (is_escaped) remark_on_surrogates(context);
  return make_strings(is_text ? TypeId::string : TypeId::binary, count, context,
                      [&](std::size_t row) { return std::optional<std::string_view>(cells[row]); });
}

Array read_opaque(const numpy::Array& array, std::size_t first, std::size_t count, const Context& context) {
  context.work().spend(count, 2 * price::table_object);
  return make_strings(TypeId::binary, count, context,
                      [&](std::size_t row) { return std::optional(chars_of(array[first + row].bytes())); });
}

Array read_numpy_records(const numpy::Array& array, std::size_t first, std::size_t count, Context& context) {
  std::vector<std::string> names;
  std::vector<ArrayPtr> children;
  for (const numpy::Field& field : array.dtype().fields()) {
    names.push_back(valid_text(field.name, context));
    children.push_back(read_numpy_field(array, field, first, count, context));
  }
  return make_record(count, names, std::move(children));
}

ArrayPtr read_unmasked(const numpy::Array& array, std::size_t first, std::size_t count, Context& context) {
  const numpy::Kind kind = array.dtype().kind();
  if ((kind == numpy::Kind::floating || kind == numpy::Kind::complex) && !array.dtype().numeric() &&
      !is_saved_as_values(array)) {
    context.remark("holds the bytes of long doubles, since the file does not say which machine's format they have");
    return make_array(read_opaque(array, first, count, context));
  }
  switch (kind) {
    case numpy::Kind::complex: return make_array(read_complex(array, first, count, context));
    case numpy::Kind::datetime:
    case numpy::Kind::timedelta: return make_array(read_times(array, first, count, context));
    case numpy::Kind::bytes:
    case numpy::Kind::unicode: return make_array(read_fixed_text(array, first, count, context));
    case numpy::Kind::opaque: return make_array(read_opaque(array, first, count, context));
    case numpy::Kind::string:
    case numpy::Kind::object: return read_numpy_objects(array, first, count, context);
    default: break;
  }
  Array numbers = read_numbers(array, first, count, context);
  if (is_float(*numbers.type)) mark_nans(numbers, context);
  return make_array(std::move(numbers));
}

/// Groups items into `count` lists of this shape.
ArrayPtr read_subarrays(const numpy::Array& array, std::span<const std::int64_t> shape, std::size_t first,
                        std::size_t count, Context& context) {
  if (shape.empty()) return read_numpy(array, first, count, context);
  const Context::Level level(context);
  if (shape[0] > INT32_MAX || brine::detail::add_saturating(0, first + count, shape[0]) > INT64_MAX) {
    fail(ErrorCode::unsupported, "a field has more items than Arrow allows");
  }
  const auto width = brine::detail::to_size(shape[0]);
  Array lists{.type = make_type({.id = TypeId::fixed_list, .width = static_cast<std::int32_t>(width)}),
              .length = count};
  adopt(lists, {read_subarrays(array, shape.subspan(1), first * width, count * width, context)});
  return make_array(std::move(lists));
}

}  // namespace

numpy::Array open_numpy(Value array, const Context& context) {
  if (!numpy::is_array(array))
    fail(ErrorCode::malformed, "expected a NumPy array, found {}", brine::detail::describe(array));
  context.work().spend(price::table_part);
  return brine::detail::read_numpy_array(array, context.budget().limits(), context.work());
}

ArrayPtr read_numpy(const numpy::Array& array, std::size_t first, std::size_t count, Context& context) {
  const Context::Level level(context);
  if (array.dtype().kind() == numpy::Kind::record) return make_array(read_numpy_records(array, first, count, context));
  const std::optional<numpy::Array> mask = array.mask();
  if (!mask) return read_unmasked(array, first, count, context);
  Array cells = *read_unmasked(array.unmasked(), first, count, context);
  const Array hidden = read_numbers(*mask, first, count, context);
  mark_nulls(cells, context, [&](std::size_t row) { return bit_at(hidden.values.data(), row); });
  return make_array(std::move(cells));
}

LazyArray read_numpy_lazily(const std::shared_ptr<const numpy::Array>& array, std::size_t first, std::size_t count,
                            Context& context) {
  const numpy::Dtype& dtype = array->dtype();
  if (array->mask()) return read_numpy(*array, first, count, context);
  if (Items all; dtype.kind() == numpy::Kind::object && !attempt(context, [&] { all = array->objects(); }))
    return read_objects(Cells(all, first, count), context);
  const bool is_time = dtype.kind() == numpy::Kind::datetime || dtype.kind() == numpy::Kind::timedelta;
  const bool is_as_in_arrow =
      is_time ? find_unit(dtype.time_unit().name) && dtype.time_unit().multiple == 1 : dtype.numeric().has_value();
  if (!is_as_in_arrow || is_saved_as_values(*array)) return read_numpy(*array, first, count, context);
  const bool is_shared = !dtype.is_big_endian() && lies_in_row_major_order(*array);
  return {count, is_shared ? 1 : dtype.item_size(), [array, first, &context](std::size_t start, std::size_t size) {
            return read_numpy(*array, first + start, size, context);
          }};
}

Array read_numbers(const numpy::Array& array, std::size_t first, std::size_t count, const Context& context) {
  const DType dtype = numeric_dtype(array);
  if (kind_of(dtype) == DTypeKind::complex)
    fail(ErrorCode::malformed, "expected real numbers, found {}", brine::name_of(dtype));
  Buffer values = element_bytes(array, first, count, dtype, context);
  if (dtype != DType::boolean) return {.type = number_type(dtype), .length = count, .values = std::move(values)};
  return {.type = make_type({.id = TypeId::boolean}),
          .length = count,
          .values = pack_bits(count, context, [&](std::size_t row) { return values.data()[row] != std::byte{0}; })};
}

ArrayPtr read_numpy_field(const numpy::Array& records, const numpy::Field& field, std::size_t first, std::size_t count,
                          Context& context) {
  context.work().spend(records.dtype().fields().size(), price::table_scan);  // to find it by name
  return read_subarrays(records.field(field.name), field.dtype.shape(), first, count, context);
}

Array read_integers(Value array, std::string_view what, const Context& context) {
  const numpy::Array source = open_numpy(array, context);
  const numpy::Kind kind = source.dtype().kind();
  if (source.shape().size() != 1 || (kind != numpy::Kind::signed_integer && kind != numpy::Kind::unsigned_integer)) {
    fail(ErrorCode::malformed, "its {} are not one row of integers", what);
  }
  return read_numbers(source, 0, source.element_count(), context);
}

void mark_nans(Array& array, const Context& context) {
  const Buffer values = array.values;
  if (array.type->stored == DType::float64) {
    mark_nulls(array, context, [&](std::size_t row) { return std::isnan(load_at<double>(values, row)); });
  } else if (array.type->stored == DType::float32) {
    mark_nulls(array, context, [&](std::size_t row) { return std::isnan(load_at<float>(values, row)); });
  } else {
    mark_nulls(array, context,
               [&](std::size_t row) { return (load_at<std::uint16_t>(values, row) & 0x7FFFU) > 0x7C00U; });
  }
}

void mark_nats(Array& array, const Context& context) {
  const Buffer values = array.values;
  mark_nulls(array, context, [&](std::size_t row) { return load_at<std::int64_t>(values, row) == numpy::nat; });
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
