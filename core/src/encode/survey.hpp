#pragma once

#include "graph/graph.hpp"

#include <brine/dump.hpp>
#include <brine/internal/node_set.hpp>

#include <unordered_map>

namespace brine::detail {

/// What the pickler must know before it writes: which objects the caller replaces, and which nodes are reached more
/// than once. Only those need the memo, which makes a pickle smaller, and faster to write and to read.
class Survey {
 public:
  /// Replacements are built in `scratch`.
  Survey(Cell root, const DumpOptions& options, Graph& scratch);

  [[nodiscard]] Cell replaced(Cell cell) const {
    if (replacements_.empty() || !cell.is_any<Tag::object, Tag::persistent>()) return cell;
    const auto found = replacements_.find(cell.address());
    return found != replacements_.end() ? found->second : cell;
  }
  [[nodiscard]] bool is_shared(Cell node) { return shared_.contains(node.address()); }

 private:
  void ask_about(Cell object, const DumpOptions& options, Graph& scratch);

  NodeSet shared_;
  NodeSet asked_;
  std::unordered_map<const void*, Cell> replacements_;
};

}  // namespace brine::detail
