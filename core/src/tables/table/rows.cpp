#include "tables/table/rows.hpp"

#include <brine/internal/load.hpp>
#include <brine/python.hpp>

#include <map>

#include "tables/arrow/decimal.hpp"
#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/zones.hpp"
#include "tables/read/plan.hpp"
#include "tables/table/contents.hpp"
#include "tables/write/scalar_text.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

constexpr std::int64_t microseconds_per_day = seconds_per_day * 1'000'000;

/// Whether Python's `date` holds this day, with one to spare for a zone's offset.
bool is_python_day(std::int64_t days) noexcept { return days > -719'162 && days < 2'932'896; }

python::Date date_of(std::int64_t days) { return std::chrono::sys_days(std::chrono::days(days)); }

class CellBuilder {
 public:
  CellBuilder(Builder& builder, const Context& context) noexcept : builder_(builder), context_(context) {}

  Value cell(const Array& column, std::size_t row) {
    context_.work().spend_nodes();
    if (column.is_null(row)) return {};
    if (!column.objects.empty()) return column.objects[row];
    const Type& type = *column.type;
    switch (type.id) {
      case TypeId::boolean: return bit_at(column.values.data(), row);
      case TypeId::number: return number(column, row);
      case TypeId::string: return builder_.str(paid(column.chars(row)));
      case TypeId::binary:
      case TypeId::fixed_binary: return builder_.bytes(bytes_of(paid(column.chars(row))));
      case TypeId::list:
      case TypeId::fixed_list:
      case TypeId::map: return list(*column.children[0], column.start(row), column.start(row + 1));
      case TypeId::record: return record(column, row);
      case TypeId::dictionary: return category(*column.children[0], static_cast<std::size_t>(column.integer(row)));
      default: return library_object(column, row);
    }
  }

  Value list(const Array& items, std::size_t first, std::size_t end) {
    context_.hold(end - first, sizeof(Value));
    std::vector<Value> cells(end - first);
    for (std::size_t row = first; row < end; ++row) cells[row - first] = cell(items, row);
    context_.budget().memory().refund(cells.size() * sizeof(Value));
    return builder_.list(cells);
  }

  std::vector<Value> keys(std::vector<std::string> names) {
    std::vector<Value> result;
    for (const std::string& name : distinct_names(std::move(names))) result.emplace_back(builder_.str(paid(name)));
    return result;
  }

 private:
  [[nodiscard]] std::string_view paid(std::string_view bytes) const {
    context_.work().spend(bytes.size(), price::table_scan);
    return bytes;
  }

  Value number(const Array& column, std::size_t row) {
    if (is_float(*column.type)) return column.floating(row);
    const std::int64_t integer = column.integer(row);
    return column.type->stored == DType::uint64 ? builder_.make(static_cast<std::uint64_t>(integer)) : Value(integer);
  }

  Value record(const Array& column, std::size_t row) {
    const auto [names, is_new] = keys_.try_emplace(&column);
    if (is_new) names->second = keys(names_of(column.type->fields));
    const Dict fields = builder_.dict();
    for (std::size_t i = 0; i < column.children.size(); ++i)
      builder_.set_item(fields, names->second[i], cell(*column.children[i], row));
    return fields;
  }

  /// Each category is made once.
  Value category(const Array& categories, std::size_t code) {
    const auto [made, is_new] = categories_.try_emplace({&categories, code});
    if (is_new) {
      context_.hold(price::table_category);
      made->second = cell(categories, code);
    }
    return made->second;
  }

  Value library_object(const Array& column, std::size_t row) {
    context_.work().spend(price::table_object);
    const Type& type = *column.type;
    if (type.id == TypeId::decimal) {
      auto [is_negative, digits] = digits_of(bytes_of(column.chars(row)));
      return builder_.make(python::Decimal{is_negative, std::move(digits), -type.scale});
    }
    if (type.id == TypeId::calendar_interval) return calendar_interval(column, row);
    if (type.id == TypeId::date && is_python_day(days_at(column, row)))
      return builder_.make(date_of(days_at(column, row)));
    if (type.id == TypeId::timestamp) return timestamp(column, row);
    const auto microseconds =
        type.id == TypeId::date ? std::nullopt : in_unit(column.integer(row), type.unit, TimeUnit::microseconds);
    if (type.id == TypeId::time && microseconds)
      return builder_.make(python::Time{std::chrono::microseconds(*microseconds)});
    if (type.id == TypeId::duration && microseconds) return builder_.make(std::chrono::microseconds(*microseconds));
    if (type.id == TypeId::duration && type.unit == TimeUnit::nanoseconds) {
      return builder_.call(builder_.global("pandas._libs.tslibs.timedeltas", "_timedelta_unpickle"),
                           {column.integer(row), resolution(type)});
    }
    // Python has no object for it.
    return builder_.str(scalar_text(column, row, 'T'));
  }

  Value calendar_interval(const Array& column, std::size_t row) {
    const Dict parts = builder_.dict();
    builder_.set_item(parts, "months", load_at<std::int32_t>(column.values, 4 * row));
    builder_.set_item(parts, "days", load_at<std::int32_t>(column.values, 4 * row + 1));
    builder_.set_item(parts, "nanoseconds", load_at<std::int64_t>(column.values, 2 * row + 1));
    return parts;
  }

  /// NumPy's number for the unit.
  static std::int64_t resolution(const Type& type) noexcept { return 7 + static_cast<std::int64_t>(type.unit); }

  /// A `datetime` where that holds it, and else a `Timestamp`.
  Value timestamp(const Array& column, std::size_t row) {
    const Type& type = *column.type;
    const std::int64_t count = column.integer(row);
    if (!is_python_day(divide_down(count, seconds_per_day * units_per_second(type.unit)).whole)) {
      return builder_.str(scalar_text(column, row, 'T'));
    }
    const std::optional<std::int64_t> offset = fixed_offset(type.zone);
    const auto microseconds = in_unit(count, type.unit, TimeUnit::microseconds);
    if (microseconds && (type.zone.empty() || offset)) {
      const auto [day, time] = divide_down(*microseconds + offset.value_or(0) * 1'000'000, microseconds_per_day);
      python::Time clock{std::chrono::microseconds(time)};
      if (offset) clock.zone = python::TimeZone{.offset = std::chrono::seconds(*offset)};
      return builder_.make(python::DateTime{date_of(day), clock});
    }
    return builder_.call(builder_.global("pandas._libs.tslibs.timestamps", "_unpickle_timestamp"),
                         {count, Value(), zone_at(column, count), resolution(type)});
  }

  /// The `tzinfo` of a timestamp. Each is made once.
  Value zone_at(const Array& column, std::int64_t count) {
    const std::string& name = column.type->zone;
    if (name.empty()) return {};
    const std::int64_t offset = printed_offset(column, divide_down(count, units_per_second(column.type->unit)).whole);
    const auto [made, is_new] = zones_.try_emplace({&column, offset});
    if (!is_new) return made->second;
    context_.hold(price::table_category);
    if (fixed_offset(name))
      return made->second = builder_.make(python::TimeZone{.offset = std::chrono::seconds(offset)});
    if (!column.zone_rules) return made->second = builder_.make(python::TimeZone{.key = name});
    // Only a zone of pytz says both a key and an offset.
    return made->second =
               builder_.call(builder_.global("pytz", "_p"), {builder_.str(name), offset, 0, builder_.str("")});
  }

  Builder& builder_;
  const Context& context_;
  std::map<const Array*, std::vector<Value>> keys_;
  std::map<std::pair<const Array*, std::int64_t>, Value> zones_;
  std::map<std::pair<const Array*, std::size_t>, Value> categories_;
};

}  // namespace

Value build_rows(Value table, Builder& builder) {
  Context context(brine::detail::budget_of(builder));
  const Plan plan = plan_table(table, context);
  std::vector<std::string> names;
  std::vector<ArrayPtr> columns(plan.columns.size());
  std::vector<Value> excuses(plan.columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    names.push_back(plan.columns[i].field.name);
    if (const auto error = attempt(context, [&] { columns[i] = read_column(plan, plan.columns[i]).cells.all(); })) {
      excuses[i] = builder.call(builder.global("brine", "UnreadableColumn"),
                                {builder.str(valid_text(error->message(), context))});
    }
  }

  CellBuilder cells(builder, context);
  const std::vector<Value> keys = cells.keys(std::move(names));
  context.hold(plan.rows, sizeof(Value));
  context.work().spend(plan.rows, (columns.size() + 1) * price::table_cell_text);
  std::vector<Value> rows(plan.rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row] = builder.dict();
    for (std::size_t i = 0; i < columns.size(); ++i)
      builder.set_item(rows[row], keys[i], columns[i] ? cells.cell(*columns[i], row) : excuses[i]);
  }
  return builder.list(rows);
}

Value build_cells(Value array, Builder& builder) {
  Context context(brine::detail::budget_of(builder));
  const ArrayPtr cells = open_column(array, context).read(0).cells.all();
  return CellBuilder(builder, context).list(*cells, 0, cells->length);
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
