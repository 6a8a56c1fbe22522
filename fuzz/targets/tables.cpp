// Reads every table in whatever loads, writes it in each format, and takes it as a consumer of Arrow would.

#include <brine/tables/arrow_abi.h>
#include <brine/tables.hpp>
#include <brine/text.hpp>

#include <algorithm>

#include "support/text_checks.hpp"
#include "targets/checks.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

template <class T>
std::int64_t exported_number(const ArrowArray& array, std::int64_t row) {
  return static_cast<std::int64_t>(static_cast<const T*>(array.buffers[1])[row]);
}

std::int64_t exported_code(const ArrowArray& array, char format, std::int64_t row) {
  switch (format) {
    case 'c': return exported_number<std::int8_t>(array, row);
    case 'C': return exported_number<std::uint8_t>(array, row);
    case 's': return exported_number<std::int16_t>(array, row);
    case 'S': return exported_number<std::uint16_t>(array, row);
    case 'i': return exported_number<std::int32_t>(array, row);
    case 'I': return exported_number<std::uint32_t>(array, row);
    default: return exported_number<std::int64_t>(array, row);
  }
}

void check_exported_offsets(std::string_view format, const ArrowArray& array) {
  const bool is_large = format == "U" || format == "Z" || format == "+L";
  const auto offset = [&](std::int64_t row) { return exported_code(array, is_large ? 'l' : 'i', row); };
  for (std::int64_t row = 0; row < array.length; ++row)
    require(offset(row) >= 0 && offset(row) <= offset(row + 1), "offsets rise");
  if (format[0] == '+')
    return require(offset(array.length) <= array.children[0]->length, "lists lie within their items");
  static_cast<void>(
      std::string(static_cast<const char*>(array.buffers[2]), static_cast<std::size_t>(offset(array.length))));
}

/// It trusts the array as consumers do, so a sanitizer sees a buffer that is too short or not aligned.
void check_exported(const ArrowSchema& schema, const ArrowArray& array) {
  const std::string_view format = schema.format;
  require(schema.n_children == array.n_children && !schema.dictionary == !array.dictionary,
          "an array matches its schema", format);
  const auto* validity = static_cast<const std::uint8_t*>(array.n_buffers > 0 ? array.buffers[0] : nullptr);
  std::int64_t nulls = format == "n" ? array.length : 0;
  for (std::int64_t row = 0; (validity || array.dictionary) && row < array.length; ++row) {
    const bool is_null = validity && (validity[row / 8] >> (row % 8) & 1) == 0;
    nulls += is_null ? 1 : 0;
    if (is_null || !array.dictionary) continue;
    const std::int64_t code = exported_code(array, format[0], row);
    require(code >= 0 && code < array.dictionary->length, "a code has a category");
  }
  require(nulls == array.null_count, "the null count is right", format);
  for (const std::string_view with_offsets : {"u", "U", "z", "Z", "+l", "+L", "+m"}) {
    if (format == with_offsets) check_exported_offsets(format, array);
  }
  for (std::int64_t i = 0; format == "+s" && i < array.n_children; ++i) {
    require(array.children[i]->length == array.length, "fields have one length");
  }
}

void consume_table(const tables::Table& table) {
  ArrowSchema schema;
  ArrowArray array;
  table.export_array(&schema, &array);
  std::vector<std::pair<const ArrowSchema*, const ArrowArray*>> pending{{&schema, &array}};
  while (!pending.empty()) {
    const auto [type, cells] = pending.back();
    pending.pop_back();
    check_exported(*type, *cells);
    for (std::int64_t i = 0; i < cells->n_children; ++i) pending.emplace_back(type->children[i], cells->children[i]);
    if (cells->dictionary) pending.emplace_back(type->dictionary, cells->dictionary);
  }
  array.release(&array);
  schema.release(&schema);
}

void consume_stream(const tables::Table& table) {
  ArrowArrayStream stream;
  table.export_stream(&stream);
  ArrowSchema schema;
  require(stream.get_schema(&stream, &schema) == 0, "a stream has a schema");
  std::size_t rows = 0;
  for (ArrowArray batch; stream.get_next(&stream, &batch) == 0 && batch.release != nullptr; batch.release(&batch)) {
    check_exported(schema, batch);
    rows += static_cast<std::size_t>(batch.length);
  }
  require(rows == table.row_count() || stream.get_last_error(&stream) != nullptr, "a stream has every row");
  schema.release(&schema);
  stream.release(&stream);
}

/// Reads the last cell as each type that the column allows, and adds the column's parts to `parts`.
void read_cells(const tables::Column& column, std::vector<tables::Column>& parts) {
  require(column.null_count() <= column.size(), "a column has no more nulls than cells", column.name());
  const std::size_t row = column.size() - 1;
  attempt([&] { static_cast<void>(column.get<std::string>(row)); });
  attempt([&] {
    switch (const tables::Type& type = column.type(); type.id) {
      case tables::TypeId::string: return static_cast<void>(column.get<std::string_view>(row));
      case tables::TypeId::binary: return static_cast<void>(column.get<ByteSpan>(row));
      case tables::TypeId::list: return parts.push_back(column.items(row));
      case tables::TypeId::record: return parts.push_back(column.field(type.fields.empty() ? "" : type.fields[0].name));
      case tables::TypeId::dictionary:
        return static_cast<void>(parts.insert(parts.end(), {column.categories(), column.codes()}));
      default: static_cast<void>(column.get<double>(row)), static_cast<void>(column.get<std::uint64_t>(row));
    }
  });
}

void read_columns(const tables::Table& table, Value value) {
  static_cast<void>(table.notes());
  const std::vector<std::string> names = tables::column_names(value, small_limits);
  require(names.size() == table.columns().size() + table.unreadable().size(), "a column is either read or told of");
  std::vector<tables::Column> pending(table.columns().begin(), table.columns().end());
  for (int turn = 0; turn < 6 && !pending.empty(); ++turn) {
    const tables::Column column = pending.back();
    pending.pop_back();
    read_cells(column, pending);
  }
  if (names.empty()) return;
  const tables::Table chosen(value, {.columns = {{names.back()}}, .limits = small_limits});
  require(chosen[names.back()].size() == table.row_count(), "a column that is read alone has every row");
}

void write_table(const tables::Table& table, Value value, tables::FileFormat format) {
  std::string text;
  std::string batched;
  tables::write(table, format, [&](ByteSpan bytes) { text += chars_of(bytes); }, {.limits = small_limits});
  tables::write(value, format, [&](ByteSpan bytes) { batched += chars_of(bytes); }, {.limits = small_limits});
  // An Arrow file shows where its batches end.
  require(format == tables::FileFormat::arrow || batched == text, "batches hold what the whole table does", batched);
  if (format != tables::FileFormat::jsonl) return;
  require(static_cast<std::size_t>(std::ranges::count(text, '\n')) == table.row_count(), "each row is a line", text);
  std::ranges::replace(text, '\n', ',');
  require(test::JsonGrammar::accepts('[' + text + "0]"), "each line is JSON", text);
}

void try_table(const tables::Found& found) {
  attempt([&] {
    const tables::Table table(found.value, {.limits = small_limits});
    require(!found.error && table.row_count() == found.row_count, "a table is as it was found", found.path);
    consume_table(table);
    consume_stream(table);
    attempt([&] { read_columns(table, found.value); });
    for (const auto format : {tables::FileFormat::arrow, tables::FileFormat::csv, tables::FileFormat::jsonl}) {
      attempt([&] { write_table(table, found.value, format); });
    }
  });
  attempt([&] {
    std::string text;
    tables::show(found.value, [&](ByteSpan bytes) { text += chars_of(bytes); }, {.limits = small_limits});
    require(test::is_plain_text(text), "a printed table is safe for a terminal", text);
  });
  attempt([&] {
    const std::string rows = to_json(found.value, {.limits = small_limits, .data = true});
    require(test::JsonGrammar::accepts(rows), "rows are JSON", rows);
  });
}

}  // namespace

void read_tables(ByteSpan input) {
  static const Registry classes = [] {
    Registry registry;
    tables::add_classes(registry);
    return registry;
  }();
  const std::optional<Document> document = try_load(input, {.classes = &classes, .limits = small_limits});
  if (!document) return;
  if (input.size() % 16 == 0) attempt([&] { tables::Table(document->root(), {.limits = small_limits}); });
  std::vector<tables::Found> found;
  attempt([&] { found = tables::find_tables(document->root(), small_limits); });
  for (std::size_t i = 0; i < std::min<std::size_t>(found.size(), 4); ++i) try_table(found[i]);
}

}  // namespace brine::fuzz
