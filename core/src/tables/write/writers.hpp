#pragma once

#include "tables/table/contents.hpp"
#include "tables/write/output.hpp"

namespace brine::tables::detail {

/// A table that gives its rows a range at a time, as records.
struct Batches {
  std::size_t rows;
  std::size_t rows_each;
  Metadata metadata;
  std::function<ArrayPtr(std::size_t first, std::size_t count)> read;
};

/// One table on its way out.
struct Writing {
  const Batches& table;
  const WriteOptions& options;
  Output& output;
  Budget& budget;
  /// No rows, but their type and all categories.
  ArrayPtr empty = table.read(0, 0);
  std::vector<std::string> notes{};

  [[nodiscard]] const std::vector<Field>& columns() const noexcept { return empty->type->fields; }

  /// Calls `write(records)` for each batch of rows, and reports progress.
  template <class Write>
  void in_batches(Write write) const {
    budget.work().spend(table.rows);  // so that a false count is refused at once
    for (std::size_t first = 0; first < table.rows; first += table.rows_each) {
      const std::size_t count = std::min(table.rows_each, table.rows - first);
      write(*table.read(first, count));
      if (options.progress) options.progress(first + count, table.rows);
    }
  }

  /// Adds a note about the columns in whose types `test` holds anywhere. `sentence` has a place for their names.
  void note_columns(const std::function<bool(const Type&)>& test, fmt::format_string<std::string> sentence);
  /// Notes what CSV and JSON have no room for.
  void note_what_text_loses();
};

void write_arrow_file(Writing& writing);
void write_csv(Writing& writing);
void write_json_lines(Writing& writing);

}  // namespace brine::tables::detail
