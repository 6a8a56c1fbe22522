#include "objects.hpp"

#include <brine/tables.hpp>

namespace brine::c {

/// A table, and its texts as C reads them.
struct HeldTable {
  tables::Table table;
  std::vector<std::string> note_texts;
  std::vector<brine_string> names{};
  std::vector<brine_string> notes{};
};

template <>
struct Behind<brine_table> {
  using type = HeldTable;
  static constexpr auto name = "table";
};

}  // namespace brine::c

using namespace brine;
using namespace brine::c;

brine_status brine_table_read(brine_value value, const brine_table_options* options, brine_table** table,
                              brine_error** error) {
  return give(table, error, [&] {
    const brine_table_options given = options_from_c(options);
    tables::ReadOptions how{.limits = from_c(given.limits)};
    if (given.columns != nullptr || given.column_count != 0) {
      std::vector<std::string>& names = how.columns.emplace();
      for (const brine_string name : span_of(given.columns, given.column_count, "columns"))
        names.emplace_back(from_c(name));
    }
    const tables::Table read(from_c(value), how);
    HeldTable held{read, read.notes()};
    for (const tables::Column& column : read.columns()) held.names.push_back(string_to_c(column.name()));
    for (const std::string& note : held.note_texts) held.notes.push_back(string_to_c(note));
    return held;
  });
}

void brine_table_free(brine_table* table) { adopt(table); }

brine_status brine_table_describe(const brine_table* table, brine_table_info* info, size_t info_size,
                                  brine_error** error) {
  return guard(error, [&] {
    const HeldTable& held = unwrap(table);
    store_info(brine_table_info{held.table.row_count(), held.names.data(), held.names.size(), held.notes.data(),
                                held.notes.size()},
               info, info_size);
  });
}

brine_status brine_table_export_stream(const brine_table* table, ArrowArrayStream* stream, brine_error** error) {
  return guard(error, [&] { unwrap(table).table.export_stream(stream); });
}

brine_status brine_table_export_array(const brine_table* table, ArrowSchema* schema, ArrowArray* array,
                                      brine_error** error) {
  return guard(error, [&] { unwrap(table).table.export_array(schema, array); });
}
