#pragma once

#include "encode/respelling.hpp"

#include <brine/internal/node_map.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace brine::detail {

/// What the pickler must know before it writes: which values are replaced, which containers are filled late, and which
/// nodes are reached more than once. Only those need the memo, which makes a pickle smaller, and faster to write and
/// to read.
class Survey {
 public:
  /// Replacements are built in `scratch`.
  Survey(Cell root, Cells calls, const DumpOptions& options, Graph& scratch, Account& memory);

  /// Takes in more values that are to be written.
  void visit(Cells roots);

  [[nodiscard]] Cell replaced(Cell cell) {
    if (replacements_.empty() || !cell.is_any<Tag::global, Tag::object, Tag::persistent>()) return cell;
    const Cell* const found = replacements_.find(cell.address());
    return found != nullptr ? *found : cell;
  }
  [[nodiscard]] bool is_shared(Cell node) { return shared_.contains(node.address()); }

  /// How many of its items or entries a container gets at once. The others are `LateEntries`.
  [[nodiscard]] std::uint32_t early_size(Cell container) const {
    const std::uint32_t size = container.node<SequenceNode>().size;
    if (early_sizes_.empty()) return size;
    const auto found = early_sizes_.find(container.address());
    return found != early_sizes_.end() ? std::min(found->second, size) : size;
  }
  /// Known only with `DumpOptions::without_pop`.
  [[nodiscard]] bool leads_to_cycle(Cell node) { return leading_to_cycles_.contains(node.address()); }

 private:
  void find_replacement(Cell value);
  void note_late_entries(const Sequel& sequel);
  void find_cycles(Cell root);

  const DumpOptions& options_;
  Graph& scratch_;
  Account& memory_;
  Respelling respelling_;
  NodeSet seen_;
  NodeSet shared_;
  NodeSet asked_;
  NodeSet leading_to_cycles_;
  NodeMap<Cell> replacements_;
  boost::unordered_flat_map<const void*, std::uint32_t> early_sizes_;
  bool may_have_cycle_ = false;
};

}  // namespace brine::detail
