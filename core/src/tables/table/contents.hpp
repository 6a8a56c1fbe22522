#pragma once

#include <brine/tables.hpp>

#include "tables/arrow/lazy_array.hpp"

namespace brine::tables::detail {

/// All that a `Table` holds.
struct Contents {
  ArrayPtr records;  ///< Its fields are the columns.
  Metadata metadata;
  std::vector<Column> columns{};
  std::vector<Unreadable> unreadable;
  std::vector<std::string> notes;
  /// The document's input. It keeps alive all that the arrays borrow.
  Buffer input;
};

struct Access {
  [[nodiscard]] static const std::shared_ptr<const Contents>& contents_of(const Table& table) noexcept {
    return table.contents_;
  }
  [[nodiscard]] static Table table(Contents contents) {
    return Table(std::make_shared<const Contents>(std::move(contents)));
  }
  [[nodiscard]] static Column column(std::string name, ArrayPtr array, Buffer owner, bool is_index) {
    Column column;
    column.name_ = std::move(name);
    column.array_ = std::move(array);
    column.owner_ = std::move(owner);
    column.is_index_ = is_index;
    return column;
  }
};

/// The names with repeats told apart as pandas' `read_csv` does: "a", "a.1".
[[nodiscard]] std::vector<std::string> distinct_names(std::vector<std::string> names);
[[nodiscard]] std::vector<std::string> names_of(std::span<const Field> fields);
/// Some names for a message, quoted: "'a', 'b' and 7 more".
[[nodiscard]] std::string some_names(std::span<const std::string> names);
/// For a form that has no room for Arrow's metadata. That of pandas only describes the columns, and needs no note.
[[nodiscard]] std::vector<std::string> notes_on_metadata(const Metadata& metadata, std::span<const Field> fields);

}  // namespace brine::tables::detail
