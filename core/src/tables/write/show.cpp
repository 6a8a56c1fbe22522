#include "tables/write/show.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <cmath>
#include <deque>

#include "tables/read/plan.hpp"
#include "tables/write/cell_text.hpp"

namespace brine::tables {
namespace detail {
namespace {

constexpr std::size_t most_rows_shown = 20;
constexpr std::size_t rows_at_each_end = 5;
constexpr std::size_t widest_cell = 40;
constexpr std::size_t column_gap = 2;

/// On a terminal, as far as fmt can tell: it pads by that width.
std::size_t display_width(std::string_view text) {
  return 2 * text.size() + 1 - fmt::formatted_size("{:{}}", text, text.size() + 1);
}

/// The name, the dtype, and a cell for each row that is shown.
struct PrintedColumn {
  std::vector<std::string> lines;
  std::size_t width = 0;
  bool is_index = false;
};

/// Drops `suffix` from the end of the texts, if all have it.
bool strip_from_all(const std::vector<std::string*>& texts, std::string_view suffix) {
  if (texts.empty() || !std::ranges::all_of(texts, [&](const std::string* text) { return text->ends_with(suffix); }))
    return false;
  for (std::string* text : texts) text->resize(text->size() - suffix.size());
  return true;
}

class TablePrinter {
 public:
  TablePrinter(Value table, bool is_full, Budget& budget)
      : context_(budget),
        plan_(plan_table(table, context_)),
        is_full_(is_full),
        is_cut_(!is_full && plan_.rows > most_rows_shown),
        rows_shown_(is_cut_ ? 2 * rows_at_each_end : plan_.rows) {}

  std::string print(std::size_t width) {
    const std::size_t count = std::ranges::count(plan_.columns, false, &PlannedColumn::is_index);
    std::vector<PrintedColumn> columns = index_columns(count);
    add_data_columns(columns, count, is_full_ ? SIZE_MAX : width);
    std::string text;
    for (std::size_t line = 0; line < columns[0].lines.size(); ++line) text += printed_line(columns, line) + '\n';
    text +=
        fmt::format("\n[{} row{} x {} column{}]", plan_.rows, plan_.rows == 1 ? "" : "s", count, count == 1 ? "" : "s");
    for (const std::string& note : plan_.notes) text += '\n' + brine::detail::printable(note);
    return text;
  }

 private:
  std::vector<PrintedColumn> index_columns(std::size_t first) {
    std::vector<PrintedColumn> columns;
    for (std::size_t i = first; i < plan_.columns.size(); ++i) columns.push_back(printed(plan_.columns[i]));
    if (!columns.empty()) return columns;
    std::vector<std::string> lines = lines_of("");
    for (std::size_t i = 0; i < rows_shown_; ++i) {
      lines[2 + i] = std::to_string(is_cut_ && i >= rows_at_each_end ? plan_.rows - rows_shown_ + i : i);
    }
    columns.push_back(finished(std::move(lines), true));
    return columns;
  }

  /// A column that has the same text in its two headings and in each row.
  [[nodiscard]] std::vector<std::string> lines_of(const std::string& text) const {
    context_.hold(rows_shown_ + 2, sizeof(std::string));
    std::vector<std::string> lines(rows_shown_ + 2, text);
    return lines;
  }

  /// Takes columns from both ends in turn for as long as they fit.
  void add_data_columns(std::vector<PrintedColumn>& columns, std::size_t count, std::size_t width) {
    const std::string dots = "...";
    std::size_t used = 0;
    for (const PrintedColumn& column : columns) used += column.width + column_gap;
    std::deque<PrintedColumn> right;
    for (std::size_t taken = 0; taken < count; ++taken) {
      const bool is_left = taken % 2 == 0;
      PrintedColumn column = printed(plan_.columns[is_left ? taken / 2 : count - 1 - taken / 2]);
      const std::size_t reserved = taken + 1 < count ? dots.size() + column_gap : 0;
      if (taken > 0 && used + column.width + reserved > width) {
        columns.push_back(finished(lines_of(dots), false));
        break;
      }
      used += column.width + column_gap;
      if (is_left) {
        columns.push_back(std::move(column));
      } else {
        right.push_front(std::move(column));
      }
    }
    std::ranges::move(right, std::back_inserter(columns));
  }

  [[nodiscard]] std::string printed_line(std::span<const PrintedColumn> columns, std::size_t line) const {
    std::string text;
    for (const PrintedColumn& column : columns) {
      context_.hold(column.width + column.lines[line].size() + column_gap, 2);
      const std::string padding(column.width - display_width(column.lines[line]), ' ');
      if (&column != columns.data()) text.append(column_gap, ' ');
      text += column.is_index ? column.lines[line] + padding : padding + column.lines[line];
    }
    text.resize(text.find_last_not_of(' ') + 1);
    return text;
  }

  PrintedColumn printed(const PlannedColumn& column) {
    const std::string name = column.is_index ? column.level_name.value_or("") : column.field.name;
    Series series;
    if (const auto error = attempt(context_, [&] { series = read_column(plan_, column); })) {
      plan_.notes.push_back(fmt::format("cannot read column '{:.200}': {}", column.field.name, error->message()));
      std::vector<std::string> lines = lines_of("?");
      lines[0] = name;
      return finished(std::move(lines), column.is_index);
    }
    std::vector<std::string> lines = cell_texts(series);
    lines.insert(lines.begin(), {name, series.dtype});
    return finished(std::move(lines), column.is_index);
  }

  std::vector<std::string> cell_texts(const Series& series) {
    const LazyArray& all = series.cells;
    const ArrayPtr head = is_cut_ ? all.rows(0, rows_at_each_end) : all.all();
    const ArrayPtr tail = is_cut_ ? all.rows(plan_.rows - rows_at_each_end, rows_at_each_end) : nullptr;
    const bool has_na = series.dtype != "str" && (series.needs_dtype || series.dtype.ends_with("[pyarrow]"));
    context_.hold(rows_shown_, 3 * sizeof(std::string));
    std::vector<Place> cells(rows_shown_);
    std::vector<std::string> texts(rows_shown_);
    std::vector<std::string*> present;
    for (std::size_t i = 0; i < rows_shown_; ++i) {
      cells[i] = i < head->length ? Place{head.get(), i} : Place{tail.get(), i - head->length};
      const auto [array, row] = cells[i];
      texts[i] = python_text(*array, row, context_, is_full_ ? SIZE_MAX : 8 * widest_cell);
      if (!array->is_null(row)) {
        present.push_back(&texts[i]);
      } else if (has_na || texts[i] == "nan" || series.dtype == "str") {
        texts[i] = has_na ? "<NA>" : "NaN";
      }
    }
    const Type& type = *all.type();
    if (is_float(type) && !is_full_) round_floats(cells, texts);
    if (type.id == TypeId::timestamp || type.id == TypeId::duration) strip_from_all(present, " 00:00:00");
    return texts;
  }

  /// At most six decimals, and as many in each row, so that the points line up.
  static void round_floats(std::span<const Place> cells, std::vector<std::string>& texts) {
    const auto is_finite = [](Place cell) {
      return !cell.array->is_null(cell.row) && std::isfinite(cell.array->floating(cell.row));
    };
    const bool is_scientific = std::ranges::any_of(cells, [&](Place cell) {
      const double size = is_finite(cell) ? std::abs(cell.array->floating(cell.row)) : 0;
      return size >= 1e12 || (size != 0 && size < 1e-6);
    });
    std::vector<std::string*> rounded;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!is_finite(cells[i])) continue;
      const double number = cells[i].array->floating(cells[i].row);
      texts[i] = is_scientific ? fmt::format("{:.6e}", number) : fmt::format("{:.6f}", number);
      rounded.push_back(&texts[i]);
    }
    for (int decimals = 6; !is_scientific && decimals > 1; --decimals) {
      if (!strip_from_all(rounded, "0")) break;
    }
  }

  [[nodiscard]] PrintedColumn finished(std::vector<std::string> lines, bool is_index) const {
    if (is_cut_) lines.insert(lines.begin() + 2 + rows_at_each_end, "...");
    PrintedColumn column{.lines = std::move(lines), .is_index = is_index};
    for (std::string& line : column.lines) {
      context_.work().spend(line.size() + price::node, price::table_run);
      line = brine::detail::printable(line);
      std::string_view rest = line;
      for (std::size_t count = 0; !is_full_ && !rest.empty() && count < widest_cell - 3; ++count)
        brine::detail::take_code_point(rest);
      if (!is_full_ && rest.size() > 3) line = line.substr(0, line.size() - rest.size()) + "...";
      context_.hold(sizeof(std::string) + line.size());
      column.width = std::max(column.width, display_width(line));
    }
    return column;
  }

  Context context_;
  Plan plan_;
  bool is_full_;
  bool is_cut_;
  std::size_t rows_shown_;
};

}  // namespace

std::string table_text(Value table, std::size_t width, bool is_full, Budget& budget) {
  const std::uint64_t held = budget.memory().spent();
  std::string text = TablePrinter(table, is_full, budget).print(width);
  budget.memory().refund(budget.memory().spent() - held);
  return text;
}

}  // namespace detail

void show(Value table, const Writer& output, const ShowOptions& options) {
  detail::Budget budget = brine::detail::EntryPoint::budget_for(table, options.limits);
  const std::string text = detail::table_text(table, options.width, options.full, budget);
  budget.output().spend(text.size());
  output(bytes_of(text));
}

}  // namespace brine::tables
