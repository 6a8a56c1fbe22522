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
  std::vector<tables::Found> found;
  attempt([&] { found = tables::find_tables(document->root(), small_limits); });
  for (std::size_t i = 0; i < std::min<std::size_t>(found.size(), 4); ++i) try_table(found[i]);
}

}  // namespace brine::fuzz
