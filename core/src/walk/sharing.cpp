#include "walk/sharing.hpp"

#include "graph/access.hpp"

#include <brine/detail/budget.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <vector>

namespace brine::detail {
namespace {

std::uint64_t bytes_in(Cell cell) {
  return cell.is_any<Tag::str, Tag::bytes, Tag::bytearray, Tag::big_int>() ? text_of(cell).size() : 0;
}

/// Every object without arguments shares the empty tuple.
bool has_children(Cell cell) { return cell.is_compound() && !(cell.is(Tag::tuple) && items_of(cell).empty()); }

}  // namespace

Sharing::Sharing(Value root, Account& work) : root_(root) {
  NodeSet seen;
  std::vector<Cell> todo;
  const auto count = [&](Cells cells) {
    const std::size_t known = todo.size();
    std::uint64_t bytes = 0;
    for (const Cell cell : cells) {
      if (cell.is(Tag::str)) {
        bytes += text_of(cell).size();
      } else if (cell.is_any<Tag::none, Tag::boolean, Tag::small_int, Tag::floating>()) {
        continue;
      } else if (!has_children(cell)) {
        bytes += bytes_in(cell);
      } else if (seen.insert(cell.address())) {
        todo.push_back(cell);
      } else {
        shared_.insert(cell.address());
        has_shared_ = true;
      }
    }
    work.spend(cells.size() * price::skipped_node + (todo.size() - known) * price::node);
    cells_ += cells.size();
    bytes_ = add_saturating(bytes_, bytes);
  };
  count(std::array{LooseCell(root.identity() != nullptr ? root : Value()).get()});
  while (!todo.empty()) {
    const Cell cell = todo.back();
    todo.pop_back();
    // The graph is far larger than the cache, and the values that wait are known.
    if (todo.size() >= 16) prefetch(todo[todo.size() - 16].address());
    for_each_run(cell, count);
  }
}

std::uint64_t Sharing::size_as_tree(std::uint64_t per_cell) {
  if (!has_shared_) return add_saturating(bytes_, cells_, per_cell);

  // Depth first. A shared node waits on the stack, under an absent cell, until all that it holds is counted.
  constexpr std::uint64_t unbounded = UINT64_MAX;
  boost::unordered_flat_map<const void*, std::uint64_t> sizes;
  std::vector<std::uint64_t> totals_before;
  std::vector<Cell> todo{LooseCell(root_).get()};
  std::uint64_t total = 0;
  while (!todo.empty() && total != unbounded) {
    const Cell cell = todo.back();
    todo.pop_back();
    if (cell.is(Tag::absent)) {
      sizes[todo.back().address()] = total - totals_before.back();
      todo.pop_back();
      totals_before.pop_back();
      continue;
    }
    if (is_shared(cell.address())) {
      const auto [known, is_new] = sizes.emplace(cell.address(), unbounded);
      if (!is_new) {
        total = add_saturating(total, known->second);
        continue;
      }
      totals_before.push_back(total);
      todo.insert(todo.end(), {cell, Cell::absent()});
    }
    for_each_run(cell, [&](Cells cells) {
      for (const Cell child : cells) {
        total = add_saturating(total, per_cell + bytes_in(child));
        if (has_children(child)) todo.push_back(child);
      }
    });
  }
  return total;
}

}  // namespace brine::detail
