#include "tables/read/axis.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/python.hpp>

#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/gather.hpp"
#include "tables/read/cell.hpp"
#include "tables/read/numpy_columns.hpp"
#include "tables/read/object_columns.hpp"
#include "tables/write/cell_text.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

std::optional<python::Range> range_of(const Instance& index, const Context& context) {
  if (!index.find({"stop"})) return std::nullopt;
  const python::Range range{integer_of(index.get({"start"}), context), integer_of(index.get({"stop"}), context),
                            integer_of(index.get({"step"}), context)};
  if (range.step == 0 || range.size() > INT64_MAX)
    fail(ErrorCode::malformed, "its RangeIndex has no length that can be counted");
  return range;
}

Series read_range(const python::Range& range, const Context& context) {
  const auto make = [range, &context](std::size_t first, std::size_t count) {
    std::vector<std::byte> values = context.allocate(count, sizeof(std::int64_t));
    const auto start = static_cast<std::uint64_t>(range.start);
    for (std::size_t row = 0; row < count; ++row)
      store_at(values, row, start + (first + row) * static_cast<std::uint64_t>(range.step));
    return make_array({.type = number_type(DType::int64), .length = count, .values = std::move(values)});
  };
  return {LazyArray(range.size(), sizeof(std::int64_t), make), "int64"};
}

Axis open_multi_index(const Instance& index, Context& context) {
  const Items levels = items_of(index.get({"levels"}), "levels");
  const Items codes = items_of(index.get({"codes", "labels"}), "codes");
  const Items names = items_of(index.get({"names"}), "names");
  if (levels.empty() || codes.size() != levels.size() || names.size() != levels.size()) {
    fail(ErrorCode::malformed, "its MultiIndex has {} levels, {} rows of codes and {} names", levels.size(),
         codes.size(), names.size());
  }
  Axis axis{.length = open_numpy(codes[0], context).element_count(), .is_multi = true};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (open_numpy(codes[i], context).element_count() != axis.length) {
      fail(ErrorCode::malformed, "the levels of its MultiIndex differ in length");
    }
    AxisLevel& level = axis.levels.emplace_back();
    if (!names[i].is_none()) level.name = names[i];
    level.codes = codes[i];
    // A level that cannot be read does not block the others.
    if (const auto error = attempt(context, [&] { level.values = open_column(levels[i], context); })) {
      level.values.read = [error = *error](std::size_t) -> Series { throw Error(error); };
    }
  }
  return axis;
}

/// Null where the code is -1.
Array read_level_codes(Value saved, std::size_t values, const Context& context) {
  Array codes = read_integers(saved, "codes", context);
  check_pandas_codes(codes, values, context);
  return codes;
}

std::string tuple_text(std::span<const std::string> parts) {
  std::string text = "(";
  for (const std::string& part : parts) text += (text.size() > 1 ? ", " : "") + part;
  return text + (parts.size() == 1 ? ",)" : ")");
}

/// As pyarrow writes a part of a tuple: None stays as it is, and all else is quoted.
std::string part_text(Value label, Context& context) {
  return label.is_none() ? "None" : python_quoted(label_text(label, context));
}

std::vector<std::string> level_texts(const Block& values, bool is_part, TypePtr& type, Context& context) {
  context.hold(values.length, sizeof(std::string));
  std::vector<std::string> texts;
  const auto text_of = is_part ? part_text : label_text;
  if (values.objects) {
    for (const Value label : *values.objects) texts.push_back(text_of(label, context));
    return texts;
  }
  const ArrayPtr array = values.read(0).cells.all();
  type = array->type;
  for (std::size_t row = 0; row < array->length; ++row) {
    if (const auto place = find_cell(*array, row); place && !place->array->objects.empty()) {
      texts.push_back(text_of(place->array->objects[place->row], context));
    } else {
      const bool is_nan = !place && type->id == TypeId::string;
      const std::string text = is_nan ? "nan" : python_text(*array, row, context);
      texts.push_back(is_part ? python_quoted(text) : text);
    }
  }
  return texts;
}

}  // namespace

Block open_flat_index(const Instance& index, Context& context) {
  if (const auto range = range_of(index, context)) {
    return {.length = brine::detail::to_size(range->size()),
            .read = [range = *range, &context](std::size_t) { return read_range(range, context); }};
  }
  if (index.find({"left"})) return open_intervals(index, context);
  if (index.find({"levels"})) fail(ErrorCode::unsupported, "its values are a MultiIndex");
  Block values = open_column(index.get({"data"}), context);
  // Until pandas 0.24 the data was an array of NumPy, and the index knew what it means.
  if (const auto frequency = index.find({"freq"}); frequency && index.name() == "PeriodIndex") {
    return as_periods(std::move(values), *frequency, context);
  }
  return numpy::is_array(index.get({"data"})) ? in_zone(std::move(values), index.find({"tz"}), context) : values;
}

Axis open_axis(Value index, Context& context) {
  const Instance instance = Instance::expect(index, "an index");
  if (!instance.is_index()) fail(ErrorCode::malformed, "expected an index, found {}", instance.full_name());
  if (instance.find({"levels"})) return open_multi_index(instance, context);
  AxisLevel level{instance.find({"name"}), open_column(index, context)};
  const auto range = range_of(instance, context);
  const bool is_default =
      !level.name && range && (range->size() == 0 || (range->start == 0 && (range->step == 1 || range->size() == 1)));
  return {.length = level.values.length, .levels = {std::move(level)}, .is_default = is_default};
}

Series read_level(const AxisLevel& level, Context& context) {
  Series series = level.values.read(0);
  if (!level.codes) return series;
  const ArrayPtr values = series.cells.all();
  const ArrayPtr codes = make_array(read_level_codes(*level.codes, values->length, context));
  const auto select = [values, codes](Runs& runs, std::size_t first, std::size_t count) {
    runs.add(values.get(), 0, 0);  // keeps a level's categories where no row has one
    for (std::size_t row = first; row < first + count; ++row) {
      if (codes->is_null(row)) {
        runs.add_nulls(1);
      } else {
        runs.add(values.get(), static_cast<std::size_t>(codes->integer(row)), 1);
      }
    }
  };
  series.cells = gather_lazily({&values, 1}, codes->length, select, context);
  return series;
}

Labels read_labels(const Axis& axis, Context& context) {
  Labels labels{{}, std::vector<TypePtr>(axis.levels.size())};
  if (!axis.is_multi) {
    labels.names = level_texts(axis.levels[0].values, false, labels.level_types[0], context);
    return labels;
  }
  context.hold(axis.length, (axis.levels.size() + 1) * sizeof(std::string));
  std::vector<std::vector<std::string>> parts(axis.length);
  for (std::size_t i = 0; i < axis.levels.size(); ++i) {
    const std::vector<std::string> texts = level_texts(axis.levels[i].values, true, labels.level_types[i], context);
    const Array codes = read_level_codes(axis.levels[i].codes.value_or(Value()), texts.size(), context);
    for (std::size_t at = 0; at < axis.length; ++at) {
      parts[at].push_back(codes.is_null(at) ? "'nan'" : texts[codes.integer(at)]);
      context.hold(parts[at].back().size(), 2);
    }
  }
  for (const std::vector<std::string>& label : parts) labels.names.push_back(tuple_text(label));
  return labels;
}

std::string label_text(Value label, Context& context) {
  context.work().spend_nodes();
  if (const auto text = label.get_if<Str>()) return valid_text(text->view(), context);
  if (const auto bytes = label.get_if<Bytes>()) return valid_text(chars_of(bytes->view()), context);
  if (const auto tuple = label.get_if<Tuple>()) {
    const Context::Level level(context);
    std::vector<std::string> parts;
    for (const Value part : *tuple) {
      parts.push_back(part_text(part, context));
      context.hold(sizeof(std::string) + 2 * parts.back().size());
    }
    return tuple_text(parts);
  }
  const ArrayPtr cell = read_alike(Cells(std::span(&label, 1)), context);
  if (cell && cell->is_null(0) && numpy::is_scalar(label)) return "nan";
  if (cell && !cell->is_null(0) && cell->type->id != TypeId::list) return python_text(*cell, 0, context);
  return valid_text(brine::detail::key_text(label, context.budget(), SIZE_MAX).text, context);
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
