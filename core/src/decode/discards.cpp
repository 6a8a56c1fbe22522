#include "decode/discards.hpp"

#include "graph/scratch.hpp"

#include <brine/internal/node_set.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

/// A growing set of nodes, each with all that it holds.
class Reached {
 public:
  explicit Reached(Graph& graph) noexcept : work_(graph.work()), todo_(graph.memory_account()) {}

  [[nodiscard]] bool contains(Cell node) { return nodes_.contains(node.address()); }

  /// Calls `found` for each new object that no other new object holds.
  template <class Found>
  void add(Cell start, Found found) {
    walk(start, [&](Cell object) {
      found(object);
      return false;
    });
  }
  void add(Cell start) {
    walk(start, [](Cell) { return true; });
  }

 private:
  template <class Enters>
  void walk(Cell start, Enters enters) {
    const std::size_t floor = todo_.size();
    if (start.is_compound()) todo_.push(start);
    while (todo_.size() > floor) {
      const Cell node = todo_.pop();
      if (contains(node) || (node.is(Tag::object) && !enters(node))) continue;
      nodes_.insert(node.address());
      const std::size_t first = todo_.size();
      for_each_run(node, [&](Cells children) { push(children); });
      push_replacement(node);
      std::ranges::reverse(todo_.from(first));
    }
  }

  void push(Cells cells) {
    work_.spend(cells.size(), sizeof(Cell));
    for (const Cell cell : cells) {
      if (cell.is_compound()) todo_.push(cell);
    }
  }

  /// A hook may have put another value in an object's place while the memo still gives the object.
  void push_replacement(Cell node) {
    const Native* native = node.is(Tag::object) ? node.node<ObjectNode>().native : nullptr;
    if (native != nullptr && native->value() != nullptr) push(std::array{LooseCell(*native->value()).get()});
  }

  Account& work_;
  NodeSet nodes_;
  Scratch<Cell> todo_;
};

/// A call to keep, or with a dict as its value, late entries.
struct Kept {
  const Discards::Discard* discard;
  Cell value;

  [[nodiscard]] bool has_owner() const noexcept {
    return value == discard->value && discard->below.is(Tag::object) &&
           (value.is(Tag::dict) || value.node<ObjectNode>().via == Via::call);
  }
};

/// In the order of the pickle.
std::vector<Kept> find_lost(std::span<const Discards::Discard> discards, Cell root, Graph& graph) {
  Reached reached(graph);
  reached.add(root);
  // From the last, because the arguments of a call may have left discards of their own: a cycle through a tuple does.
  std::vector<bool> is_lost_call(discards.size());
  for (std::size_t i = discards.size(); i-- > 0;) {
    const Cell value = discards[i].value;
    is_lost_call[i] = value.is(Tag::object) && !reached.contains(value);
    if (is_lost_call[i]) reached.add(value);
  }

  std::vector<Kept> kept;
  for (std::size_t i = 0; i < discards.size(); ++i) {
    const Discards::Discard& discard = discards[i];
    const auto keep = [&](Cell value) {
      graph.memory_account().spend(2 * sizeof(Kept));
      kept.push_back({&discard, value});
      reached.add(value);
    };
    const bool has_late_entries = discard.late_end > discard.late_begin && reached.contains(discard.value);
    if (is_lost_call[i] || has_late_entries) keep(discard.value);
    reached.add(discard.value, keep);
  }
  return kept;
}

}  // namespace

void Discards::note(const Discard& discard) {
  graph_.work().spend(price::discarded_value);
  const Cell value = discard.value;
  if (!value.is_compound() || (value.is_any<Tag::tuple, Tag::list>() && items_of(value).empty())) return;
  graph_.memory_account().spend(2 * sizeof(Discard));
  discards_.push_back(discard);
}

void Discards::keep_calls(Cell root) {
  const std::vector<Discard> discards = std::exchange(discards_, {});
  const std::vector<Kept> kept = find_lost(discards, root, graph_);
  if (kept.empty()) return;

  for (const Kept& one : kept) {
    if (!one.has_owner()) continue;
    const Discard& discard = *one.discard;
    one.value.is(Tag::dict) ? graph_.add_late_entries(discard.below, one.value, discard.late_begin, discard.late_end)
                            : graph_.add_call(discard.below, one.value);
  }

  // An owner can be lost itself, as when its key is assigned again. The document then takes its calls.
  Reached shown(graph_);
  shown.add(root);
  for (const Kept& one : kept) {
    if (one.value.is(Tag::object) && !one.has_owner()) shown.add(one.value);
  }
  Memory& memory = *graph_.memory();
  for (const bool is_before_root : {true, false}) {
    for (const Kept& one : kept) {
      if (one.discard->is_before_root != is_before_root || !one.value.is(Tag::object)) continue;
      if (!one.has_owner() || !shown.contains(one.value)) graph_.extend(memory.calls, {&one.value, 1});
    }
    if (is_before_root) memory.calls_before_root = memory.calls.size;
  }
}

}  // namespace brine::detail
