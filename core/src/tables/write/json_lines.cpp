#include "tables/write/cell_text.hpp"
#include "tables/write/writers.hpp"

namespace brine::tables::detail {

void write_json_lines(Writing& writing) {
  const std::vector<std::string> names = names_of(writing.table.records->type->fields);
  const std::vector<std::string> keys = distinct_names(names);
  const Array records = make_record(writing.table.records->length, keys, writing.table.records->children);
  writing.in_batches([&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) {
      write_json(writing.output, records, row, writing.budget.work());
      writing.output.put('\n');
    }
  });

  std::vector<std::string> renamed;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] != names[i]) renamed.push_back(keys[i]);
  }
  if (!renamed.empty()) writing.notes.push_back("columns that repeat a name are written as " + some_names(renamed));
  writing.note_what_text_loses();
}

}  // namespace brine::tables::detail
