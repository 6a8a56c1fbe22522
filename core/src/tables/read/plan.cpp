#include "tables/read/plan.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/numpy_records.hpp>
#include <brine/internal/words.hpp>

#include "tables/read/numpy_columns.hpp"
#include "tables/read/pyarrow_arrays.hpp"
#include "tables/read/pyarrow_types.hpp"
#include "tables/table/contents.hpp"

namespace brine::tables::detail {
namespace {

using brine::detail::is_one_of;

Plan plan_index(Value index, Context& context) {
  const Axis axis = open_axis(index, context);
  Plan plan{.kind = TableKind::index, .rows = axis.length};
  for (const AxisLevel& level : axis.levels) {
    const std::string name = level.name ? label_text(*level.name, context) : std::to_string(plan.columns.size());
    plan.columns.push_back({{name, nullptr}, [level, &context] { return read_level(level, context); }});
  }
  return plan;
}

Plan plan_array(Value array, Context& context) {
  const Block block = open_column(array, context);
  return {
      .kind = TableKind::array, .rows = block.length, .columns = {{{"0", nullptr}, [block] { return block.read(0); }}}};
}

LazyArray read_record_column(const numpy::Array& records, const numpy::Field& field, Context& context) {
  const std::size_t rows = records.element_count();
  if (!field.dtype.shape().empty()) return read_numpy_field(records, field, 0, rows, context);
  context.work().spend(records.dtype().fields().size(), price::table_scan);  // to find it by name
  return read_numpy_lazily(std::make_shared<const numpy::Array>(records.field(field.name)), 0, rows, context);
}

Plan plan_records(Value value, Context& context) {
  const auto array = std::make_shared<const numpy::Array>(open_numpy(value, context));
  if (array->shape().size() != 1) {
    fail(ErrorCode::unsupported, "its records have {} dimensions, but a table's have one", array->shape().size());
  }
  Plan plan{.kind = TableKind::records, .rows = array->element_count()};
  for (const numpy::Field& field : array->dtype().fields()) {
    context.hold(price::table_part);
    plan.columns.push_back({{valid_text(field.name, context), nullptr}, [array, &field, &context] {
                              const LazyArray cells = read_record_column(*array, field, context);
                              return Series{cells, to_string(*cells.type())};
                            }});
  }
  return plan;
}

Plan plan_pyarrow_table(const Instance& table, Context& context) {
  const Items arrays = items_of(table.argument(0), "columns");
  const Instance schema = Instance::expect(table.argument(1), "a schema");
  const Items fields = items_of(schema.argument(0), "fields");
  if (fields.size() != arrays.size())
    fail(ErrorCode::malformed, "it has {} columns, but {} fields", arrays.size(), fields.size());
  Plan plan{.kind = TableKind::pyarrow_table,
            .rows = arrays.empty() ? 0 : pyarrow_length(arrays[0], context),
            .metadata = read_pyarrow_metadata(schema.find_argument(1), context)};
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    context.hold(price::table_part);
    const Instance field = Instance::expect(fields[i], "a field");
    const auto read = [array = arrays[i], field, &context] {
      const LazyArray cells = read_pyarrow_array(array, context);
      const TypePtr declared = read_pyarrow_type(field.argument(1), context).type;
      if (!are_alike(*declared, *cells.type())) {
        fail(ErrorCode::malformed, "it is {}, but the schema says {}", to_string(*cells.type()), to_string(*declared));
      }
      return Series{cells, to_string(*cells.type())};
    };
    plan.columns.push_back({untyped_field(field, context), read});
  }
  return plan;
}

[[noreturn]] void refuse_polars(const Instance& frame) {
  const auto bytes = frame.state().value_or(Value()).get_if<Bytes>();
  if (bytes && chars_of(bytes->view()).starts_with("\xFF\xFF\xFF\xFF")) {
    fail(ErrorCode::unsupported,
         "the {} bytes of its state are an Arrow IPC stream, which any Arrow library reads; its JSON has them in "
         "base64, under \"$state\" and then \"$bytes\"",
         bytes->view().size());
  }
  fail(ErrorCode::unsupported,
       "its state is in a format of polars' own, and not Arrow's; its JSON has it under \"$state\"");
}

Plan plan_of_kind(Value value, TableKind kind, Context& context) {
  switch (kind) {
    case TableKind::index: return plan_index(value, context);
    case TableKind::array: return plan_array(value, context);
    case TableKind::records: return plan_records(value, context);
    case TableKind::pyarrow_table: return plan_pyarrow_table(Instance::expect(value, "a table"), context);
    case TableKind::polars: refuse_polars(Instance::expect(value, "a frame"));
    default: return plan_pandas(Instance::expect(value, "a frame"), kind, context);
  }
}

}  // namespace

std::optional<TableKind> kind_by_state(const Instance& instance) {
  const auto type = instance.find({"_typ"});
  if (!type || !instance.find({"_mgr", "_data"})) return std::nullopt;
  if (*type == "dataframe") return TableKind::frame;
  return *type == "series" ? std::optional(TableKind::series) : std::nullopt;
}

std::optional<TableKind> kind_of_table(Value value) {
  const auto instance = Instance::of(value);
  if (!instance) return std::nullopt;
  const std::string_view name = instance->name();
  if (instance->is_index()) return TableKind::index;
  if (const auto kind = kind_by_state(*instance)) return kind;
  if (is_extension_array(*instance) || is_pyarrow_array(*instance) || is_sparse_ndarray(*instance))
    return TableKind::array;
  if (instance->is_from("pandas") && is_one_of(name, "DataFrame SparseDataFrame Panel")) return TableKind::frame;
  if (instance->is_from("pandas") && is_one_of(name, "Series TimeSeries SparseSeries")) return TableKind::series;
  if (instance->is_from("pyarrow") && is_one_of(name, "_reconstruct_table _reconstruct_record_batch"))
    return TableKind::pyarrow_table;
  if (instance->is_from("polars") && is_one_of(name, "DataFrame Series")) return TableKind::polars;
  // Until pandas 0.13, a series was a subclass of ndarray.
  if (name == "_reconstruct") {
    const auto type = instance->find_argument(0).value_or(Value()).get_if<Global>();
    if (type && type->module() == "pandas.core.series") return TableKind::series;
  }
  return brine::detail::claims_records(value) ? std::optional(TableKind::records) : std::nullopt;
}

std::string class_of_table(Value value, TableKind kind) {
  const Instance instance = Instance::expect(value, "a table");
  const std::string_view name = instance.name();
  if (kind == TableKind::records) return "record array";
  if (kind == TableKind::polars) return fmt::format("polars.{}", name);
  if (kind == TableKind::pyarrow_table) return name == "_reconstruct_table" ? "pyarrow.Table" : "pyarrow.RecordBatch";
  if (is_pyarrow_array(instance)) return name == "chunked_array" ? "pyarrow.ChunkedArray" : "pyarrow.Array";
  if (name == "_reconstruct") return kind == TableKind::series ? "Series" : "SparseArray";
  return std::string(name.substr(0, 100));
}

Plan plan_table(Value value, Context& context) {
  value = value.resolved();
  const auto kind = kind_of_table(value);
  if (!kind && numpy::is_array(value)) {
    fail(ErrorCode::wrong_type, "expected a table, found a NumPy array that has no fields");
  }
  if (!kind) brine::detail::fail_wrong_type("a table", value);
  try {
    return plan_of_kind(value, *kind, context);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    fail(error.code() == ErrorCode::unsupported ? ErrorCode::unsupported : ErrorCode::malformed,
         "cannot read this {}: {}", class_of_table(value, *kind), error.message());
  }
}

std::vector<std::string> beyond_rows(Value table, const Context& context) {
  const Instance instance = Instance::expect(table, "a table");
  const std::optional<TableKind> kind = kind_of_table(table);
  if (kind == TableKind::frame || kind == TableKind::series) {
    const std::optional<std::string> note = note_on_attributes(instance, *kind, context);
    return note ? std::vector{*note} : std::vector<std::string>();
  }
  if (kind != TableKind::pyarrow_table) return {};
  const Instance schema = Instance::expect(instance.argument(1), "a schema");
  std::vector<Field> fields;
  for (const Value saved : items_of(schema.argument(0), "fields")) {
    context.hold(price::table_part);
    fields.push_back(untyped_field(Instance::expect(saved, "a field"), context));
  }
  return notes_on_metadata(read_pyarrow_metadata(schema.find_argument(1), context), fields);
}

Series read_column(const Plan& plan, const PlannedColumn& column) {
  Series series = column.read();
  if (series.cells.length() != plan.rows)
    fail(ErrorCode::malformed, "it has {} rows, but the table has {}", series.cells.length(), plan.rows);
  return series;
}

}  // namespace brine::tables::detail
