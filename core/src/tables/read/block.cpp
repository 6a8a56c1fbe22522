#include "tables/read/block.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/words.hpp>
#include <brine/text.hpp>

#include <algorithm>

#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/zones.hpp"
#include "tables/read/axis.hpp"
#include "tables/read/cell.hpp"
#include "tables/read/numpy_columns.hpp"
#include "tables/read/object_columns.hpp"
#include "tables/read/pyarrow_arrays.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

/// A block of the same shape, whose columns have been through `change`.
template <class Change>
Block changed(Block block, const Change& change) {
  block.read = [read = std::move(block.read), change](std::size_t column) { return change(read(column)); };
  block.objects.reset();
  return block;
}

Block open_numpy_block(Value values, Context& context) {
  const auto array = std::make_shared<const numpy::Array>(open_numpy(values, context));
  const std::size_t rank = array->shape().size();
  if (rank != 1 && rank != 2) fail(ErrorCode::malformed, "its values have {} dimensions", rank);
  Block block{.width = rank == 2 ? brine::detail::to_size(array->shape()[0]) : 1,
              .length = brine::detail::to_size(array->shape().back())};
  if (block.width == 1 && array->dtype().kind() == numpy::Kind::object && !array->mask())
    block.objects = array->objects();
  block.read = [array, length = block.length, &context](std::size_t column) {
    const bool is_record = array->dtype().kind() == numpy::Kind::record;  // whose name has no bound
    return Series{read_numpy_lazily(array, column * length, length, context),
                  is_record ? "record" : array->dtype().name()};
  };
  return block;
}

Block open_pyarrow_block(Value array, Context& context) {
  return {.length = pyarrow_length(array, context), .read = [array, &context](std::size_t) {
            const LazyArray cells = read_pyarrow_array(array, context);
            return Series{cells, to_string(*cells.type())};
          }};
}

/// An array that wraps one of NumPy. Since pandas 1.3 its state is a tuple of that and the dtype, in either order.
struct Backed {
  explicit Backed(const Instance& array) : dtype(array.find({"_dtype"})) {
    std::optional<Value> found = array.find({"_ndarray", "_data", "_codes"});
    const auto parts = array.state().value_or(Value()).get_if<Tuple>();
    if (!found && parts && parts->size() >= 2) {
      const std::size_t at = numpy::is_array((*parts)[0]) ? 0 : 1;
      found = (*parts)[at];
      dtype = (*parts)[1 - at];
    }
    values = found ? *found : array.get({"_ndarray"});
  }

  [[nodiscard]] Instance dtype_instance() const { return Instance::expect(dtype.value_or(Value()), "a dtype"); }

  Value values;
  std::optional<Value> dtype;
};

Block open_categorical(const Instance& array, Context& context) {
  const Backed backed(array);
  // Until pandas 0.21 the array itself had what its dtype has now.
  const bool has_dtype = backed.dtype && !array.find({"_categories"});
  const Instance holder = has_dtype ? backed.dtype_instance() : array;
  const bool is_ordered = truth_of(holder.find({"ordered", "_ordered"}), context);
  const Block categories = open_column(holder.get({"categories", "_categories"}), context);
  return changed(open_numpy_block(backed.values, context), [categories, is_ordered, &context](const Series& codes) {
    Array cells = *codes.cells.all();
    const ArrayPtr values = categories.read(0).cells.all();
    cells.type = dictionary_type(*cells.type, values->type, is_ordered);
    cells.children = {values};
    check_pandas_codes(cells, values->length, context);
    return Series{make_array(std::move(cells)), "category"};
  });
}

Block open_datetimes(const Instance& array, Context& context) {
  const Backed backed(array);
  const bool has_zone = backed.dtype && !numpy::is_dtype(*backed.dtype);
  return in_zone(open_numpy_block(backed.values, context),
                 has_zone ? backed.dtype_instance().find({"tz", "_tz"}) : std::nullopt, context);
}

Block open_periods(const Instance& array, Context& context) {
  const Backed backed(array);
  const Instance dtype = backed.dtype_instance();
  const auto frequency = dtype.find({"freq", "_freq"});
  return as_periods(open_numpy_block(backed.values, context), frequency ? *frequency : dtype.argument(0), context);
}

Block open_plain(const Instance& array, Context& context) { return open_numpy_block(Backed(array).values, context); }

/// pandas 3 calls its default strings "str". They have NaN, and not NA, for what is missing.
std::string string_dtype(std::optional<Value> dtype) {
  const auto call = Instance::of(dtype.value_or(Value()));
  return call && call->find_argument(1).value_or(Value()).kind() == Kind::floating ? "str" : "string";
}

Block open_strings(const Instance& array, Context& context) {
  const Backed backed(array);
  return changed(
      open_numpy_block(backed.values, context), [dtype = string_dtype(backed.dtype), &context](const Series& texts) {
        const Type& type = *texts.cells.type();
        if (type.id != TypeId::null)
          return Series{texts.cells, dtype, type.id == TypeId::string && type.extension.empty()};
        const auto nothing = [](std::size_t) { return std::optional<std::string_view>(); };
        return Series{make_array(make_strings(TypeId::string, texts.cells.length(), context, nothing)), dtype, true};
      });
}

std::string masked_dtype(const Type& type) {
  if (type.id == TypeId::boolean) return "boolean";
  const std::string_view name = brine::name_of(type.stored);
  if (name.starts_with('u')) return fmt::format("UI{}", name.substr(2));
  return fmt::format("{}{}", name.starts_with('i') ? 'I' : 'F', name.substr(1));
}

/// Here NaN is a value like any other, as it is in pandas: only the mask says what is missing.
Block open_masked(const Instance& array, Context& context) {
  const numpy::Array data = open_numpy(array.get({"_data"}), context);
  const numpy::Array mask = open_numpy(array.get({"_mask"}), context);
  if (data.shape().size() != 1 || mask.shape() != data.shape() || mask.dtype().kind() != numpy::Kind::boolean) {
    fail(ErrorCode::malformed, "its mask does not match its values");
  }
  return {.length = data.element_count(), .read = [data, mask, &context](std::size_t) {
            Array cells = read_numbers(data, 0, data.element_count(), context);
            const Array hidden = read_numbers(mask, 0, cells.length, context);
            mark_nulls(cells, context, [&](std::size_t row) { return bit_at(hidden.values.data(), row); });
            const std::string dtype = masked_dtype(*cells.type);
            return Series{make_array(std::move(cells)), dtype, dtype != "Float16"};
          }};
}

Block open_arrow_backed(const Instance& array, Context& context) {
  const bool is_text = array.name() != "ArrowExtensionArray";
  const std::string text_dtype = string_dtype(array.find({"_dtype"}));
  return changed(
      open_pyarrow_block(array.get({"_pa_array", "_data"}), context), [is_text, text_dtype](const Series& saved) {
        const Type& type = *saved.cells.type();
        if (is_text && type.id == TypeId::string) return Series{saved.cells, text_dtype, true};
        const bool is_simple =
            (is_integer(type) || type.id == TypeId::boolean || type.stored == DType::float64) && type.extension.empty();
        return Series{saved.cells, saved.dtype + "[pyarrow]", is_simple};
      });
}

/// GeoPandas saves shapes as well-known binary, beside their reference system. Before 0.8 it saved the shapes.
Block open_geometry(const Instance& array, Context& context) {
  const auto pair = array.state().value_or(Value()).get_if<Tuple>();
  const bool is_pair = pair && pair->size() == 2;
  const auto system = Instance::of(is_pair ? (*pair)[1] : array.find({"_crs"}).value_or(Value()));
  const auto definition = system ? system->find({"srs"}) : std::nullopt;
  const std::string metadata =
      definition ? fmt::format(R"({{"crs":{}}})", json_string(valid_text(definition->as<std::string_view>(), context)))
                 : "{}";
  return changed(open_numpy_block(is_pair ? (*pair)[0] : array.get({"_data", "data"}), context),
                 [metadata, &context](const Series& shapes) {
                   context.hold(metadata.size());
                   if (shapes.cells.type()->id != TypeId::binary) return Series{shapes.cells, "geometry"};
                   return Series{with_extension(*shapes.cells.all(), geometry_extension, metadata), "geometry"};
                 });
}

struct ArrayClass {
  std::string_view package;
  std::string_view names;
  Block (*open)(const Instance&, Context&);
};

const ArrayClass* find_array_class(const Instance& instance) noexcept {
  static constexpr ArrayClass classes[]{
      {"pandas", "Categorical", open_categorical},
      {"pandas", "DatetimeArray", open_datetimes},
      {"pandas", "PeriodArray", open_periods},
      {"pandas", "TimedeltaArray PandasArray NumpyExtensionArray", open_plain},
      {"pandas", "StringArray StringArrayNumpySemantics", open_strings},
      {"pandas", "IntegerArray FloatingArray BooleanArray", open_masked},
      {"pandas", "ArrowExtensionArray ArrowStringArray ArrowStringArrayNumpySemantics", open_arrow_backed},
      {"pandas", "IntervalArray", open_intervals},
      {"pandas", "SparseArray", open_sparse},
      {"geopandas", "GeometryArray", open_geometry},
  };
  for (const ArrayClass& known : classes) {
    if (instance.is_from(known.package) && brine::detail::is_one_of(instance.name(), known.names)) return &known;
  }
  return nullptr;
}

}  // namespace

bool is_extension_array(const Instance& instance) noexcept { return find_array_class(instance) != nullptr; }

Block open_block(Value values, Context& context) {
  const Context::Level level(context);
  const auto instance = Instance::of(values);
  if (instance && is_sparse_ndarray(*instance)) return open_sparse(*instance, context);
  if (numpy::is_array(values)) return open_numpy_block(values, context);
  if (!instance) fail(ErrorCode::malformed, "expected an array, found {}", brine::detail::describe(values));
  if (instance->is_index()) return open_flat_index(*instance, context);
  if (is_pyarrow_array(*instance)) return open_pyarrow_block(values, context);
  if (const ArrayClass* known = find_array_class(*instance)) return known->open(*instance, context);
  fail(ErrorCode::unsupported, "brine does not know the array class {}", instance->full_name());
}

Block open_column(Value values, Context& context) {
  Block block = open_block(values, context);
  if (block.width != 1) fail(ErrorCode::malformed, "expected one column of values, found {}", block.width);
  return block;
}

Block in_zone(Block times, std::optional<Value> zone, Context& context) {
  if (!zone) return times;
  return changed(std::move(times), [zone = *zone, &context](const Series& instants) {
    Array cells = *instants.cells.all();
    if (cells.type->id != TypeId::timestamp) fail(ErrorCode::malformed, "its times are {}", to_string(*cells.type));
    std::optional<std::string> name = zone_name(zone, context);
    if (!name)
      context.remark(fmt::format("is in UTC, since Arrow has no name for its zone, {}", brine::detail::describe(zone)));
    set_zone(cells, name.value_or("UTC"), context);
    const std::string dtype = fmt::format("datetime64[{}, {}]", name_of(cells.type->unit), cells.type->zone);
    return Series{make_array(std::move(cells)), dtype};
  });
}

Block as_periods(Block ordinals, Value frequency, Context& context) {
  return changed(std::move(ordinals), [frequency, &context](const Series& counts) {
    if (counts.cells.type()->extension == period_extension) return counts;
    Array cells = *counts.cells.all();
    if (!is_integer(*cells.type) || cells.type->stored != DType::int64) {
      fail(ErrorCode::malformed, "its periods are {}", to_string(*cells.type));
    }
    mark_nats(cells, context);
    const std::string name = frequency_name(frequency, context);
    return Series{make_periods(std::move(cells), name), fmt::format("period[{}]", name)};
  });
}

Block open_intervals(const Instance& intervals, Context& context) {
  const Block left = open_column(intervals.get({"left", "_left"}), context);
  const Block right = open_column(intervals.get({"right", "_right"}), context);
  if (left.length != right.length)
    fail(ErrorCode::malformed, "it has {} left ends, but {} right ones", left.length, right.length);
  std::optional<Value> closed = intervals.find({"closed", "_closed"});
  if (!closed) closed = Instance::expect(intervals.get({"_dtype"}), "a dtype").get({"closed", "_closed"});
  return changed(left, [right, side = closed->as<std::string_view>(), &context](const Series& starts) {
    return Series{make_intervals(starts.cells.all(), right.read(0).cells.all(), side, context),
                  fmt::format("interval[{}, {}]", starts.dtype, side)};
  });
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
