#pragma once

// The rows of CSV as in RFC 4180. A null is an empty field, and an empty string a quoted one.

#include <span>
#include <vector>

#include "tables/write/scalar_text.hpp"

namespace brine::tables::detail {

/// What can be decided, and paid for, once for a column of a batch.
struct CsvColumn {
  CsvColumn(const Array& column, Account& work);

  /// Whether its cells are JSON, which is paid for as it is written.
  [[nodiscard]] bool is_nested() const noexcept {
    return scalar == nullptr && !has_bytes && values->type->id != TypeId::null;
  }

  const Array* cells;
  const Array* values;  ///< The categories, or else the cells.
  ScalarWriter scalar;
  bool has_bytes;  ///< Strings or binaries.
  std::uint64_t byte_count = 0;
  bool is_plain_text = false;
};

/// Rows draw on the budget only for nested columns. Where there are none, each thread may have one of these.
class CsvRows {
 public:
  CsvRows(Output& output, std::size_t column_count, bool is_exact, Budget& budget);

  void put_names(std::span<const Field> columns);
  void put_rows(std::span<const CsvColumn> columns, std::size_t first, std::size_t end);
  /// How many texts got a `'` before them.
  [[nodiscard]] std::uint64_t defused() const noexcept { return defused_; }

 private:
  void put_row(std::span<const CsvColumn> columns, std::size_t row, const ScalarText* scalars);
  bool put_cell(const CsvColumn& column, std::size_t row);
  void put_with_care(const Array& array, std::size_t row);
  void put_text(std::string_view text, bool may_be_formula = true);
  void put_doubling_quotes(std::string_view text);
  void put_hexadecimal(std::string_view bytes);

  Output& output_;
  Account& work_;
  Output in_quotes_;
  bool is_exact_;
  std::size_t rows_at_once_;
  std::vector<ScalarText> scalars_;  // of those rows, column by column
  std::uint64_t defused_ = 0;
};

}  // namespace brine::tables::detail
