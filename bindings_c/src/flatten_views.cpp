// The flat form of Python's standard types and of NumPy's.

#include "arrays.hpp"
#include "flattener.hpp"
#include "hooks.hpp"
#include "python.hpp"

#include <brine/times.hpp>

using namespace brine;
using namespace brine::c;

namespace {

std::int32_t cell_kind(python::Type type) noexcept { return BRINE_CELL_PYTHON + static_cast<std::int32_t>(type); }

std::array<Value, 3> parts_of(python::Date date) noexcept {
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day())};
}

/// The type of the numbers that stand for such elements. BRINE_DTYPE_UNKNOWN for strings and objects; else nothing.
std::optional<brine_dtype> flat_dtype(const numpy::Dtype& dtype) noexcept {
  using enum numpy::Kind;
  const numpy::Kind kind = dtype.kind();
  if (kind == datetime || kind == timedelta) return BRINE_DTYPE_INT64;
  if (kind == bytes || kind == unicode || kind == string || kind == object) return BRINE_DTYPE_UNKNOWN;
  if (const brine_dtype own = numpy_dtype_to_c(dtype); own != BRINE_DTYPE_UNKNOWN) return own;
  if (dtype.item_size() > sizeof(float)) return std::nullopt;
  // The small types of ml_dtypes are widened, since readers know only NumPy's own.
  if (kind == floating) return BRINE_DTYPE_FLOAT32;
  if (kind == complex) return BRINE_DTYPE_COMPLEX64;
  return kind == signed_integer || kind == unsigned_integer ? std::optional(BRINE_DTYPE_INT8) : std::nullopt;
}

}  // namespace

std::optional<brine_cell> Flattener::view(Value object) {
  if (find_pointer(object) != nullptr) return std::nullopt;
  try {
    if (const std::optional<python::Type> type = python::type_of(object)) return standard(*type, object);
    if (numpy::is_scalar(object)) return numpy_scalar(conversion_.read<numpy::Scalar>(object));
    if (numpy::is_array(object)) return numpy_array(conversion_.read<numpy::Array>(object), object);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    conversion_.spend(detail::price::exception);
  }
  return std::nullopt;
}

brine_cell Flattener::zone(const std::optional<python::TimeZone>& zone) {
  if (!zone) return {};
  return group(cell_kind(python::Type::timezone),
               {number(zone->offset ? zone->offset->count() : Value()), string(BRINE_KIND_STR, zone->key),
                string(BRINE_KIND_STR, zone->name)});
}

brine_cell Flattener::standard(python::Type type, Value object) {
  const std::int32_t kind = cell_kind(type);
  switch (type) {
    case python::Type::date: {
      const auto [year, month, day] = parts_of(conversion_.read<python::Date>(object));
      return group(kind, {number(year), number(month), number(day)});
    }
    case python::Type::time: {
      const auto time = conversion_.read<python::Time>(object);
      return group(kind, {number(time.since_midnight.count()), number(time.fold), zone(time.zone)});
    }
    case python::Type::datetime: {
      const auto [date, time] = conversion_.read<python::DateTime>(object);
      const auto [year, month, day] = parts_of(date);
      return group(kind, {number(year), number(month), number(day), number(time.since_midnight.count()),
                          number(time.fold), zone(time.zone)});
    }
    case python::Type::timedelta: {
      const auto delta = conversion_.read<python::TimeDelta>(object);
      return group(kind, {number(delta.days), number(delta.seconds), number(delta.microseconds)});
    }
    case python::Type::timezone: return zone(conversion_.read<python::TimeZone>(object));
    case python::Type::decimal:
      return group(kind, {string(BRINE_KIND_STR, python::to_string(conversion_.read<python::Decimal>(object)))});
    case python::Type::fraction: {
      const auto fraction = conversion_.read<python::Fraction>(object);
      return group(kind, {leaf(fraction.numerator()), leaf(fraction.denominator())});
    }
    case python::Type::uuid: {
      const auto uuid = conversion_.read<python::Uuid>(object);
      return group(kind, {string(BRINE_KIND_BYTES, chars_of(std::as_bytes(std::span(uuid.bytes))))});
    }
    case python::Type::path: {
      const auto path = conversion_.read<python::Path>(object);
      return group(kind, {string(BRINE_KIND_STR, path.text), number(path.is_windows), number(path.is_pure)});
    }
    case python::Type::range: {
      const auto range = conversion_.read<python::Range>(object);
      return group(kind, {number(range.start), number(range.stop), number(range.step)});
    }
    default: return collection(type, object);
  }
}

/// The types whose parts may be any values.
brine_cell Flattener::collection(python::Type type, Value object) {
  const std::int32_t kind = cell_kind(type);
  switch (type) {
    case python::Type::slice: {
      const auto slice = conversion_.read<python::Slice>(object);
      const brine_cell cell = reserve(kind, 3);
      put_later(slot(cell, 0), slice.start);
      put_later(slot(cell, 1), slice.stop);
      put_later(slot(cell, 2), slice.step);
      return cell;
    }
    case python::Type::deque: {
      const auto deque = conversion_.read<python::Deque>(object);
      if (deque.max_length > INT64_MAX) refuse("Python has no such maxlen", ErrorCode::malformed);
      const Value most = deque.max_length ? static_cast<std::int64_t>(*deque.max_length) : Value();
      return group(kind, {sequence(BRINE_KIND_LIST, deque.items), number(most)});
    }
    case python::Type::defaultdict: {
      const auto dict = conversion_.read<python::DefaultDict>(object);
      const brine_cell cell = group(kind, {mapping(dict.entries), {}});
      put_later(slot(cell, 1), dict.factory);
      return cell;
    }
    case python::Type::counter: return group(kind, {mapping(conversion_.read<python::Counter>(object).entries)});
    case python::Type::frozendict: return group(kind, {mapping(conversion_.read<python::FrozenDict>(object).entries)});
    default: {
      Builder scratch;
      const UnpackedArray array = unpack_array(object, conversion_, scratch);
      const brine_cell list = reserve(BRINE_KIND_LIST, array.elements.size());
      for (std::size_t i = 0; i < list.size; ++i) block_.write(slot(list, i), leaf(array.elements[i]));
      return group(kind, {list, leaf(array.typecode)});
    }
  }
}

brine_cell Flattener::numpy_element(const numpy::Scalar& element) {
  switch (element.dtype().kind()) {
    case numpy::Kind::boolean: return number(element.as<bool>());
    case numpy::Kind::floating: return number(element.as<double>());
    case numpy::Kind::complex: {
      const auto parts = element.as<std::complex<double>>();
      return group(BRINE_KIND_COMPLEX, {number(parts.real()), number(parts.imag())});
    }
    case numpy::Kind::unsigned_integer: {
      const auto count = element.as<std::uint64_t>();
      return count <= INT64_MAX ? number(static_cast<std::int64_t>(count)) : leaf(Builder().make(count));
    }
    case numpy::Kind::bytes: return string(BRINE_KIND_BYTES, chars_of(element.bytes()));
    case numpy::Kind::unicode: return string(BRINE_KIND_STR, element.as<std::string>());
    default: return number(element.as<std::int64_t>());
  }
}

brine_cell Flattener::dtype_cell(brine_dtype flat, const numpy::Dtype& dtype) const {
  brine_cell cell = number(flat);
  const bool is_time = dtype.kind() == numpy::Kind::datetime || dtype.kind() == numpy::Kind::timedelta;
  if (is_time && has_all_parts_) cell.size = numpy::nanoseconds_in(dtype.time_unit()).value_or(0);
  return cell;
}

std::optional<brine_cell> Flattener::numpy_scalar(const numpy::Scalar& scalar) {
  const std::optional<brine_dtype> dtype = flat_dtype(scalar.dtype());
  if (!dtype || scalar.object()) return std::nullopt;
  conversion_.spend(scalar.dtype().item_size());  // padding is read, though it is not kept
  return group(BRINE_CELL_NUMPY_SCALAR, {string(BRINE_KIND_STR, scalar.dtype().name()),
                                         dtype_cell(*dtype, scalar.dtype()), numpy_element(scalar)});
}

std::optional<brine_cell> Flattener::numpy_array(const numpy::Array& array, Value object) {
  const std::optional<brine_dtype> dtype = flat_dtype(array.dtype());
  if (!dtype || array.mask()) return std::nullopt;

  brine_cell elements{};
  if (*dtype != BRINE_DTYPE_UNKNOWN) {
    const std::size_t each = brine_item_size(*dtype);
    const std::size_t offset = block_.allocate(array.element_count(), each);
    elements = {BRINE_KIND_BYTES, 0, array.element_count() * each, offset};
    array.read_range(0, block_.bytes(offset, elements.size), static_cast<DType>(*dtype));
  } else if (array.dtype().has_objects()) {
    elements = sequence(BRINE_KIND_LIST, array.objects());
  } else {
    conversion_.spend(array.element_count(), array.dtype().item_size());
    elements = reserve(BRINE_KIND_LIST, array.element_count());
    for (std::size_t i = 0; i < array.element_count(); ++i) block_.write(slot(elements, i), numpy_element(array[i]));
  }

  const brine_cell shape = reserve(BRINE_KIND_TUPLE, array.shape().size());
  for (std::size_t i = 0; i < shape.size; ++i) block_.write(slot(shape, i), number(array.shape()[i]));
  const brine_cell name = string(BRINE_KIND_STR, array.dtype().name());
  const brine_cell type = dtype_cell(*dtype, array.dtype());
  const std::vector<Value> own = has_all_parts_ ? numpy::own_state(object) : std::vector<Value>();
  if (own.empty()) return group(BRINE_CELL_NUMPY_ARRAY, {name, type, shape, elements});
  const brine_cell state = reserve(BRINE_KIND_LIST, own.size());
  for (std::size_t i = 0; i < own.size(); ++i) put_later(slot(state, i), own[i]);
  return group(BRINE_CELL_NUMPY_ARRAY, {name, type, shape, elements, state});
}
