// The search for tables in a graph.

#include "tables/table/find.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/internal/walk.hpp>
#include <brine/reading.hpp>
#include <brine/tables.hpp>

#include <algorithm>

#include "graph/describe.hpp"
#include "tables/read/plan.hpp"

namespace brine::tables {
namespace detail {
namespace {

class TableSearch {
 public:
  explicit TableSearch(Budget& budget) noexcept : budget_(budget) {}

  std::vector<Found> search(Value root) && {
    pending_.push_back({.value = root});
    while (!pending_.empty()) {
      const Step step = pending_.back();
      pending_.pop_back();
      way_.resize(step.depth);
      way_.push_back(step);
      visit(step.value.resolved());
    }
    return std::move(found_);
  }

 private:
  /// The way from a value's parent to it.
  struct Step {
    Value value;
    std::size_t depth = 0;
    std::string_view word{};
    std::optional<Value> key{};
  };

  void visit(Value value) {
    if (value.identity() == nullptr || !seen_.insert(value.identity())) return;
    if (value.kind() == Kind::object) {
      budget_.work().spend(price::table_object);
      if (const auto kind = kind_of_table(value)) return add(value, *kind);
    }
    const std::size_t first = pending_.size();
    for (const brine::detail::Run& run : brine::detail::Runs(value, budget_.work())) {
      run.for_each_compound(budget_.work(), [&](const Entry& child) {
        if (pending_.size() == pending_.capacity()) budget_.memory().spend(pending_.size() + 1, 2 * sizeof(Step));
        pending_.push_back({child.value, way_.size(), word_for(run.place()),
                            run.is_single() ? std::nullopt : std::optional(child.key)});
      });
    }
    if (way_.size() == way_.capacity()) budget_.memory().spend(way_.size(), 2 * sizeof(Step));
    std::reverse(pending_.begin() + static_cast<std::ptrdiff_t>(first), pending_.end());
  }

  [[nodiscard]] std::string path() const {
    std::string text;
    budget_.work().spend_nodes(way_.size());
    for (const Step& step : way_) {
      const std::size_t before = text.size();
      if (!step.word.empty()) brine::detail::append_step(text, step.word);
      if (step.key) brine::detail::append_step(text, *step.key, budget_);
      budget_.memory().spend(text.size() - before);
    }
    return text;
  }

  void add(Value value, TableKind kind) {
    Found table{.path = path(),
                .value = value,
                .kind = class_of_table(value, kind),
                .is_minor = kind == TableKind::index || kind == TableKind::array};
    const std::uint64_t held = budget_.memory().spent();
    Context context(budget_);
    table.error = attempt(context, [&] {
      const Plan plan = plan_table(value, context);
      table.row_count = plan.rows;
      table.notes = beyond_rows(value, context);
      table.column_count = std::ranges::count(plan.columns, false, &PlannedColumn::is_index);
    });
    if (!table.error) budget_.memory().refund(budget_.memory().spent() - held);
    context.hold(2 * sizeof table);
    for (const std::string& note : table.notes) context.hold(sizeof(std::string) + note.size());
    found_.push_back(std::move(table));
  }

  Budget& budget_;
  brine::detail::NodeSet seen_;
  std::vector<Step> pending_;
  std::vector<Step> way_;
  std::vector<Found> found_;
};

}  // namespace

void refuse_holder_of_tables(Value value, Budget& budget) {
  if (kind_of_table(value.resolved())) return;
  std::vector<Found> inside;
  try {
    inside = TableSearch(budget).search(value);
  } catch (const Error&) {
    return;  // a search that passes a limit must not hide what is really wrong
  }
  std::erase_if(inside, [](const Found& table) { return table.is_minor; });
  if (inside.empty()) return;
  fail(ErrorCode::wrong_type, "expected a table, found {}; there is one inside it at {}{}",
       brine::detail::describe(value), brine::detail::abridged(inside.front().path, 200),
       inside.size() > 1 ? fmt::format(", and {} more", inside.size() - 1) : "");
}

}  // namespace detail

std::vector<Found> find_tables(Value root, const Limits& limits) {
  detail::Budget budget = brine::detail::EntryPoint::budget_for(root, limits);
  return detail::TableSearch(budget).search(root);
}

}  // namespace brine::tables
