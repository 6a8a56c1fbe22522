#include <brine/convert.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/owner.hpp>
#include <brine/tables.hpp>

#include "tables/table/find.hpp"
#include "tables/table/reader.hpp"

namespace brine {
namespace tables {
namespace detail {
namespace {

Contents read_contents(Value value, const ReadOptions& options, Budget& budget) {
  refuse_holder_of_tables(value, budget);
  TableReader reader(value, options.columns, TableReader::Pace::at_once, budget);
  budget.work().spend(reader.row_count());  // a table with no columns can claim any number of rows
  Contents contents{.records = reader.rows(0, reader.row_count()),
                    .metadata = reader.metadata(),
                    .unreadable = reader.unreadable(),
                    .notes = reader.notes(),
                    .input = brine::detail::share_input_of(Instance::expect(value.resolved(), "a table").type())};
  for (const auto& [planned, series] : reader.columns())
    contents.columns.push_back(
        Access::column(planned->field.name, series.cells.all(), contents.input, planned->is_index));
  return contents;
}

}  // namespace
}  // namespace detail

bool is_table(Value value) { return detail::kind_of_table(value.resolved()).has_value(); }

std::vector<std::string> column_names(Value table, const Limits& limits) {
  detail::Budget budget = brine::detail::EntryPoint::budget_for(table, limits);
  detail::Context context(budget);
  detail::Plan plan = detail::plan_table(table, context);
  std::vector<std::string> names;
  names.reserve(plan.columns.size());
  for (detail::PlannedColumn& column : plan.columns) names.push_back(std::move(column.field.name));
  return names;
}

Table::Table(Value value, const ReadOptions& options) {
  detail::Budget budget = brine::detail::EntryPoint::budget_for(value, options.limits);
  contents_ = std::make_shared<const detail::Contents>(detail::read_contents(value, options, budget));
}

std::size_t Table::row_count() const noexcept { return contents_->records->length; }

std::span<const Column> Table::columns() const& noexcept { return contents_->columns; }

Column Table::operator[](std::string_view name) const {
  for (const Column& column : contents_->columns) {
    if (column.name() == name) return column;
  }
  for (const Unreadable& column : contents_->unreadable) {
    if (column.name == name) throw detail::column_error(column);
  }
  detail::fail_no_column(name, detail::names_of(contents_->records->type->fields));
}

std::vector<Unreadable> Table::unreadable() const { return contents_->unreadable; }

std::vector<std::string> Table::notes() const { return contents_->notes; }

}  // namespace tables

tables::Table Converter<tables::Table>::from(Value value, Conversion& conversion) {
  return tables::detail::Access::table(tables::detail::read_contents(value, {}, conversion.budget()));
}

}  // namespace brine
