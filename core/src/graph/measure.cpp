#include "graph/measure.hpp"

#include "graph/access.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/node_set.hpp>

namespace brine::detail {

std::uint64_t pickled_size(Value root) {
  constexpr std::uint64_t bytes_per_reference = 2;
  const LooseCell start(root);
  NodeSet seen;
  NodeSet seen_data;
  std::vector<Cell> todo;
  std::uint64_t size = 0;
  // Nodes can share their bytes, as `bytearray(data)` does with `data`: those were in the file only once.
  const auto is_shared = [&](std::string_view data) { return data.size() >= 64 && !seen_data.insert(data.data()); };
  const auto count = [&](Cells cells) {
    size += cells.size() * bytes_per_reference;
    for (const Cell cell : cells) {
      if (cell.is_any<Tag::floating, Tag::wide_int>()) size += sizeof(double);
      if (!cell.is_handle() || !seen.insert(cell.address())) continue;
      if (cell.is_compound()) todo.push_back(cell);
      if (cell.is_any<Tag::str, Tag::bytes, Tag::bytearray, Tag::big_int>() && !is_shared(text_of(cell))) {
        size += text_of(cell).size();
      }
    }
  };
  count(std::array{start.get()});
  while (!todo.empty()) {
    const Cell cell = todo.back();
    todo.pop_back();
    for_each_run(cell, count);
  }
  return size;
}

Budget EntryPoint::budget_for(Value root, const Limits& limits) {
  return {limits, [root, size = std::optional<std::uint64_t>()]() mutable {
            if (!size) size = pickled_size(root);
            return *size;
          }};
}

}  // namespace brine::detail
