#pragma once

#include "tables/table/contents.hpp"
#include "tables/write/output.hpp"

namespace brine::tables::detail {

/// One table on its way out.
struct Writing {
  const Contents& table;
  const WriteOptions& options;
  Output& output;
  Budget& budget;
  std::vector<std::string> notes{};

  /// Calls `write(first, count)` for each batch of rows, and reports progress.
  template <class Write>
  void in_batches(Write write) const {
    const std::size_t rows = table.records->length;
    budget.work().spend(rows);  // so that a false count is refused at once
    for (std::size_t first = 0; first < rows; first += batch_rows) {
      const std::size_t count = std::min(batch_rows, rows - first);
      write(first, count);
      if (options.progress) options.progress(first + count, rows);
    }
  }

  /// Adds a note about the columns in whose types `test` holds anywhere. `sentence` has a place for their names.
  void note_columns(bool (*test)(const Type&), fmt::format_string<std::string> sentence);
  /// Notes what CSV and JSON have no room for.
  void note_what_text_loses();
};

void write_arrow_file(Writing& writing);
void write_csv(Writing& writing);
void write_json_lines(Writing& writing);

}  // namespace brine::tables::detail
