#include "tables/write/cell_text.hpp"
#include "tables/write/writers.hpp"

namespace brine::tables::detail {

void write_json_lines(Writing& writing) {
  const std::vector<std::string> names = names_of(writing.columns());
  const std::vector<std::string> keys = distinct_names(names);
  writing.in_batches([&](const Array& batch) {
    const Array records = make_record(batch.length, keys, batch.children);
    for (std::size_t row = 0; row < records.length; ++row) {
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
