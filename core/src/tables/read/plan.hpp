#pragma once

// A table's shape and names, and the way to each column, with no cell read yet.

#include "tables/read/axis.hpp"

namespace brine::tables::detail {

enum class TableKind { frame, series, index, array, pyarrow_table, records, polars };

/// What a value claims to be, at a fixed cost.
[[nodiscard]] std::optional<TableKind> kind_of_table(Value value);
/// The same for the subclasses of `DataFrame` and `Series`, which are known by their state.
[[nodiscard]] std::optional<TableKind> kind_by_state(const Instance& instance);
/// Its class for people: "DataFrame", "pyarrow.Table".
[[nodiscard]] std::string class_of_table(Value value, TableKind kind);

struct PlannedColumn {
  Field field;  ///< Its type is not known yet.
  std::function<Series()> read;
  bool is_index = false;
  /// Of a level of the index: its own name, which the field may not have.
  std::optional<std::string> level_name{};
};

/// A level of the labels of a frame's columns.
struct LabelLevel {
  std::optional<std::string> name;
  TypePtr type;
};

/// It borrows the context in which it was made.
struct Plan {
  TableKind kind;
  std::size_t rows = 0;
  std::vector<PlannedColumn> columns{};
  std::vector<LabelLevel> label_levels{};
  Metadata metadata{};
  std::vector<std::string> notes{};
};

/// A value that is no table is `ErrorCode::wrong_type`.
[[nodiscard]] Plan plan_table(Value value, Context& context);
[[nodiscard]] Plan plan_pandas(const Instance& frame, TableKind kind, Context& context);

/// Names what a frame or series holds beside its cells and labels: `attrs`, and the attributes of a subclass.
[[nodiscard]] std::optional<std::string> note_on_attributes(const Instance& frame, TableKind kind,
                                                            const Context& context);
/// Notes on all that a table's rows leave out: those attributes, or the metadata of pyarrow.
[[nodiscard]] std::vector<std::string> beyond_rows(Value table, const Context& context);

/// Reads a column, and checks its length.
[[nodiscard]] Series read_column(const Plan& plan, const PlannedColumn& column);

}  // namespace brine::tables::detail
