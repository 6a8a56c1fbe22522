#pragma once

#include <map>
#include <set>

#include "tables/table/contents.hpp"
#include "tables/table/pandas_metadata.hpp"

namespace brine::tables::detail {

/// Chooses and checks a table's columns, and then gives their rows. It borrows the table's document.
class TableReader {
 public:
  enum class Pace { at_once, in_batches };

  TableReader(Value table, const std::optional<std::vector<std::string>>& names, Pace pace, Budget& budget);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  [[nodiscard]] std::size_t row_count() const noexcept { return plan_.rows; }
  [[nodiscard]] std::span<const ReadColumn> columns() const noexcept { return columns_; }
  [[nodiscard]] const std::vector<Unreadable>& unreadable() const noexcept { return unreadable_; }
  [[nodiscard]] Metadata metadata() const;
  /// How many rows take a modest amount of memory.
  [[nodiscard]] std::size_t batch_rows() const noexcept;

  /// A range of rows as records. The memory of the range before is taken to be free again.
  [[nodiscard]] ArrayPtr rows(std::size_t first, std::size_t count);
  /// On all that was left out or changed in the rows so far.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  void add(const PlannedColumn& column, Pace pace);
  void take_remarks(std::size_t column);

  Context context_;
  Plan plan_;
  std::vector<ReadColumn> columns_;
  std::vector<Unreadable> unreadable_;
  std::map<std::string, std::set<std::size_t>> remarks_;
  TypePtr type_;
  std::uint64_t row_bytes_ = 0;
  std::uint64_t batch_memory_ = 0;
};

[[noreturn]] void fail_no_column(std::string_view wanted, std::span<const std::string> names);
[[nodiscard]] Error column_error(const Unreadable& column);

}  // namespace brine::tables::detail
