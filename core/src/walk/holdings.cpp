#include "graph/access.hpp"

#include <brine/internal/holdings.hpp>
#include <brine/internal/node_set.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace brine::detail {
namespace {

bool is_object_or_id(Cell cell) { return cell.is_any<Tag::object, Tag::persistent>(); }

}  // namespace

bool may_hold_objects(Value value, Account& work) {
  constexpr std::size_t most_cells = 64;
  if (value.identity() == nullptr) return false;
  std::array<Cell, most_cells + 1> compounds;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as it goes
  compounds[0] = LooseCell(value).get();
  std::size_t found = compounds[0].is_compound() ? 1 : 0;
  std::size_t cells_met = 0;
  std::size_t next = 0;
  for (; next < found && cells_met <= most_cells && !is_object_or_id(compounds[next]); ++next) {
    for_each_run(compounds[next], [&](Cells cells) {
      cells_met += cells.size();
      if (cells_met > most_cells) return;
      for (const Cell cell : cells) {
        if (cell.is_compound()) compounds[found++] = cell;
      }
    });
  }
  work.spend(std::min(cells_met, most_cells), price::skipped_node);
  return next < found || cells_met > most_cells;
}

void for_each_object(Value root, Account& work, const std::function<bool(Value)>& visit) {
  NodeSet seen;
  std::vector<Cell> todo;
  const auto meet = [&](Cells cells) {
    work.spend(cells.size(), price::skipped_node);
    for (const Cell cell : cells) {
      if (!cell.is_compound()) continue;
      work.spend_nodes();
      if (seen.insert(cell.address())) todo.push_back(cell);
    }
  };
  const auto meet_value = [&](Value value) {
    if (value.identity() != nullptr) meet(std::array{LooseCell(value).get()});
  };
  meet_value(root);
  while (!todo.empty()) {
    const Cell cell = todo.back();
    todo.pop_back();
    if (is_object_or_id(cell)) {
      if (!visit(value_of(cell))) continue;
      meet_value(value_of(cell).resolved());
    }
    for_each_run(cell, meet);
  }
}

}  // namespace brine::detail
