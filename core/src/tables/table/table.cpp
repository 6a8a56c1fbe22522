#include <brine/convert.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/nearest.hpp>
#include <brine/internal/owner.hpp>
#include <brine/tables.hpp>

#include <algorithm>
#include <map>

#include "tables/table/contents.hpp"
#include "tables/table/pandas_metadata.hpp"

namespace brine {
namespace tables {
namespace detail {
namespace {

[[noreturn]] void fail_no_column(std::string_view wanted, std::span<const std::string> names) {
  brine::detail::NearestName nearest(wanted);
  for (const std::string& name : names) nearest.consider(name);
  if (nearest.best()) fail(ErrorCode::not_found, "no column '{}'; did you mean '{}'?", wanted, *nearest.best());
  fail(ErrorCode::not_found, "no column '{}'; the table has {}", wanted, names.empty() ? "none" : some_names(names));
}

Error column_error(const Unreadable& column) {
  const ErrorCode code = column.error.code() == ErrorCode::unsupported ? ErrorCode::unsupported : ErrorCode::malformed;
  return {code, fmt::format("cannot read column '{:.200}': {}", column.name, column.error.message())};
}

std::vector<const PlannedColumn*> choose_columns(const Plan& plan, const ReadOptions& options) {
  std::vector<const PlannedColumn*> chosen;
  if (!options.columns) {
    for (const PlannedColumn& column : plan.columns) chosen.push_back(&column);
    return chosen;
  }
  std::multimap<std::string_view, const PlannedColumn*> by_name;
  std::vector<std::string> names;
  for (const PlannedColumn& column : plan.columns) {
    by_name.emplace(column.field.name, &column);
    names.push_back(column.field.name);
  }
  for (const std::string& name : *options.columns) {
    const auto [first, end] = by_name.equal_range(name);
    if (first == end) fail_no_column(name, names);
    for (auto entry = first; entry != end; ++entry) chosen.push_back(entry->second);
  }
  return chosen;
}

class TableReader {
 public:
  TableReader(Value value, Budget& budget) : context_(budget), plan_(plan_table(value, context_)) {
    contents_.input = brine::detail::share_input_of(Instance::expect(value.resolved(), "a table").type());
  }

  Contents read(const ReadOptions& options) && {
    contents_.notes = plan_.notes;
    static_cast<void>(context_.take_remarks());  // about labels, which are text whatever they were
    for (const PlannedColumn* column : choose_columns(plan_, options)) add(*column);
    const bool has_data =
        std::ranges::any_of(columns_, [](const ReadColumn& column) { return !column.planned->is_index; });
    if (!contents_.unreadable.empty() && (options.columns || !has_data)) throw column_error(contents_.unreadable[0]);
    for (const auto& [remark, names] : remarks_) {
      const std::string subject = names.size() == 1 ? "column" : "each of the columns";
      contents_.notes.push_back(fmt::format("{} {} {}", subject, some_names(names), remark));
    }
    assemble();
    return std::move(contents_);
  }

 private:
  void take_remarks(const std::string& name) {
    for (std::string& remark : context_.take_remarks()) {
      std::vector<std::string>& names = remarks_[std::move(remark)];
      if (!names.empty() && names.back() == name) continue;
      context_.hold(sizeof(std::string) + name.size());
      names.push_back(name);
    }
  }

  void add(const PlannedColumn& column) {
    context_.hold(2 * price::table_part + 8 * column.field.name.size());
    if (const auto error = attempt(context_, [&] { columns_.push_back({&column, read_column(plan_, column)}); })) {
      contents_.unreadable.push_back({column.field.name, *error});
      static_cast<void>(context_.take_remarks());
    }
    take_remarks(column.field.name);
  }

  void assemble() {
    Type type{.id = TypeId::record};
    std::vector<ArrayPtr> arrays;
    for (const auto& [planned, series] : columns_) {
      type.fields.push_back(planned->field);
      arrays.push_back(series.array);
      contents_.columns.push_back(
          Access::column(planned->field.name, series.array, contents_.input, planned->is_index));
    }
    Array records{.type = make_type(std::move(type)), .length = plan_.rows};
    adopt(records, std::move(arrays));
    contents_.records = make_array(std::move(records));

    contents_.metadata = plan_.metadata;
    if (plan_.kind != TableKind::pyarrow_table && plan_.kind != TableKind::records) {
      contents_.metadata.emplace_back("pandas", pandas_metadata(plan_, columns_));
    }
  }

  Context context_;
  Plan plan_;
  std::vector<ReadColumn> columns_;
  std::map<std::string, std::vector<std::string>> remarks_;
  Contents contents_;
};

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
  contents_ = std::make_shared<const detail::Contents>(detail::TableReader(value, budget).read(options));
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

std::vector<std::string> Table::notes() const {
  std::map<std::string_view, std::vector<std::string>> by_reason;
  for (const auto& [name, error] : contents_->unreadable) by_reason[error.message()].push_back(name);
  std::vector<std::string> notes;
  notes.reserve(by_reason.size());
  for (const auto& [reason, names] : by_reason) {
    notes.push_back(
        fmt::format("left out column{} {}: {}", names.size() == 1 ? "" : "s", detail::some_names(names), reason));
  }
  notes.insert(notes.end(), contents_->notes.begin(), contents_->notes.end());
  return notes;
}

}  // namespace tables

tables::Table Converter<tables::Table>::from(Value value, Conversion& conversion) {
  return tables::detail::Access::table(tables::detail::TableReader(value, conversion.budget()).read({}));
}

}  // namespace brine
