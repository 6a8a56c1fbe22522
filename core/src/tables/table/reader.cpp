#include "tables/table/reader.hpp"

#include <brine/internal/nearest.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace brine::tables::detail {
namespace {

constexpr std::uint64_t usual_batch_bytes = 16U << 20U;

std::vector<const PlannedColumn*> choose_columns(const Plan& plan,
                                                 const std::optional<std::vector<std::string>>& wanted) {
  std::vector<const PlannedColumn*> chosen;
  if (!wanted) {
    for (const PlannedColumn& column : plan.columns) chosen.push_back(&column);
    return chosen;
  }
  std::multimap<std::string_view, const PlannedColumn*> by_name;
  std::vector<std::string> names;
  for (const PlannedColumn& column : plan.columns) {
    by_name.emplace(column.field.name, &column);
    names.push_back(column.field.name);
  }
  for (const std::string& name : *wanted) {
    const auto [first, end] = by_name.equal_range(name);
    if (first == end) fail_no_column(name, names);
    for (auto entry = first; entry != end; ++entry) chosen.push_back(entry->second);
  }
  return chosen;
}

}  // namespace

TableReader::TableReader(Value table, const std::optional<std::vector<std::string>>& names, Pace pace, Budget& budget)
    : context_(budget), plan_(plan_table(table, context_)) {
  static_cast<void>(context_.take_remarks());  // about labels, which are text whatever they were
  for (const PlannedColumn* column : choose_columns(plan_, names)) add(*column, pace);
  const bool has_data = std::ranges::any_of(columns_, [](const ReadColumn& each) { return !each.planned->is_index; });
  if (!unreadable_.empty() && (names || !has_data)) throw column_error(unreadable_[0]);

  Type type{.id = TypeId::record};
  for (const auto& [planned, series] : columns_) {
    Field& field = type.fields.emplace_back(planned->field);
    field.type = series.cells.type();
    field.is_nullable = field.is_nullable || series.cells.may_have_nulls();
    row_bytes_ = brine::detail::add_saturating(row_bytes_, series.cells.row_bytes());
  }
  type_ = make_type(std::move(type));
  // Asked first, so that a false count is refused before anything is written.
  context_.work().spend(plan_.rows, row_bytes_);
  context_.work().refund(plan_.rows * row_bytes_);
}

void TableReader::add(const PlannedColumn& column, Pace pace) {
  context_.hold(2 * price::table_part + 8 * column.field.name.size());
  const auto error = attempt(context_, [&] {
    Series series = read_column(plan_, column);
    if (pace == Pace::at_once) series.cells = series.cells.all();
    columns_.push_back({&column, std::move(series)});
  });
  if (!error) return take_remarks(columns_.size() - 1);
  unreadable_.push_back({column.field.name, *error});
  static_cast<void>(context_.take_remarks());
}

void TableReader::take_remarks(std::size_t column) {
  for (std::string& remark : context_.take_remarks()) remarks_[std::move(remark)].insert(column);
}

Metadata TableReader::metadata() const {
  Metadata metadata = plan_.metadata;
  if (plan_.kind != TableKind::pyarrow_table && plan_.kind != TableKind::records)
    metadata.emplace_back("pandas", pandas_metadata(plan_, columns_));
  return metadata;
}

std::size_t TableReader::batch_rows() const noexcept {
  const std::uint64_t fitting = usual_batch_bytes / std::max<std::uint64_t>(row_bytes_, 1);
  return std::clamp<std::size_t>(std::bit_floor(fitting), least_batch_rows, most_batch_rows);
}

ArrayPtr TableReader::rows(std::size_t first, std::size_t count) {
  Account& memory = context_.budget().memory();
  memory.refund(std::exchange(batch_memory_, 0));
  const std::uint64_t held = memory.spent();
  context_.work().spend(columns_.size(), price::table_part);
  Array records{.type = type_, .length = count};
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    records.children.push_back(columns_[i].series.cells.rows(first, count));
    take_remarks(i);
  }
  batch_memory_ = memory.spent() - held;
  return make_array(std::move(records));
}

std::vector<std::string> TableReader::notes() const {
  std::map<std::string_view, std::vector<std::string>> by_reason;
  for (const auto& [name, error] : unreadable_) by_reason[error.message()].push_back(name);
  std::vector<std::string> notes;
  notes.reserve(by_reason.size() + plan_.notes.size() + remarks_.size());
  for (const auto& [reason, names] : by_reason)
    notes.push_back(fmt::format("left out column{} {}: {}", names.size() == 1 ? "" : "s", some_names(names), reason));
  notes.insert(notes.end(), plan_.notes.begin(), plan_.notes.end());
  for (const auto& [remark, columns] : remarks_) {
    std::vector<std::string> names;
    for (const std::size_t column : columns) names.push_back(columns_[column].planned->field.name);
    notes.push_back(
        fmt::format("{} {} {}", names.size() == 1 ? "column" : "each of the columns", some_names(names), remark));
  }
  return notes;
}

void fail_no_column(std::string_view wanted, std::span<const std::string> names) {
  brine::detail::NearestName nearest(wanted);
  for (const std::string& name : names) nearest.consider(name);
  if (nearest.best()) fail(ErrorCode::not_found, "no column '{}'; did you mean '{}'?", wanted, *nearest.best());
  fail(ErrorCode::not_found, "no column '{}'; the table has {}", wanted, names.empty() ? "none" : some_names(names));
}

Error column_error(const Unreadable& column) {
  const ErrorCode code = column.error.code() == ErrorCode::unsupported ? ErrorCode::unsupported : ErrorCode::malformed;
  return {code, fmt::format("cannot read column '{:.200}': {}", column.name, column.error.message())};
}

}  // namespace brine::tables::detail
