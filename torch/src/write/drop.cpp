#include "write/drop.hpp"

#include <brine/builder.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/internal/walk.hpp>

#include <algorithm>
#include <set>

namespace brine::detail {
namespace {

/// A key in a dict, list or object.
struct Slot {
  Value container;
  Value key;
  bool is_index;
};

/// Finds where a value lies, given the last step of the path to it.
class SlotFinder {
 public:
  SlotFinder(const Document& source, Value target, std::string_view step, Budget& budget)
      : source_(source), target_(target), step_(step), budget_(budget) {}

  /// Many classes keep what a path sees in a dict or list of their own, as a module does its parameters.
  std::optional<Slot> in_or_below(Value parent) {
    std::optional<Slot> slot = in(parent);
    if (slot || parent.kind() != Kind::object) return slot;
    for (const Run& run : Runs(parent, budget_.work())) {
      run.for_each_compound(budget_.work(), [&](Entry part) {
        if (!slot && part.value.kind() != Kind::object) slot = in(part.value);
      });
    }
    return slot;
  }

 private:
  std::optional<Slot> in(Value holder) {
    std::optional<Slot> slot;
    for (const Run& run : Runs(holder, budget_.work())) {
      if (!word_for(run.place()).empty()) continue;
      const bool is_index = !run.has_keys();
      const Value container = run.place() == Place::attributes ? run.whole() : holder;
      run.for_each(budget_.work(), [&](Entry child) {
        if (slot || !(child.value.is(target_) || child.value.resolved().is(target_))) return;
        const bool is_meant =
            step_leads_to(child.key) || (is_index && step_leads_to(child.key.as<std::int64_t>() - std::ssize(run)));
        if (is_meant) slot = Slot{container, child.key, is_index};
      });
    }
    return slot;
  }

  /// The rules of paths are asked, on a dict that has only this key.
  bool step_leads_to(Value key) {
    budget_.work().spend(price::exception);
    Builder builder;
    const Dict dict = builder.dict();
    builder.set_item(dict, builder.import(source_, key), true);
    return follow_path(dict, step_, budget_).value_or(Value()).kind() == Kind::boolean;
  }

  const Document& source_;
  Value target_;
  std::string_view step_;
  Budget& budget_;
};

std::optional<Value> follow_if_there(const FollowPath& follow, std::string_view path) {
  try {
    return follow(path);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found && error.code() != ErrorCode::invalid_argument) throw;
    return std::nullopt;
  }
}

/// Calls `look(parent, step)` until it returns true. A key may hold dots and brackets, so the last step of a path may
/// start at any of them.
template <class Look>
void for_each_last_step(Value root, std::string_view path, const FollowPath& follow, Look look) {
  for (std::size_t cut = path.size(); cut-- > 0;) {
    if (cut > 0 && path[cut] != '.' && path[cut] != '[') continue;
    const std::optional<Value> parent = cut == 0 ? root : follow_if_there(follow, path.substr(0, cut));
    if (parent && look(*parent, path.substr(cut))) return;
  }
}

/// In a state dict, "fc" stands for "fc.weight" and "fc.bias".
std::vector<Slot> slots_with_prefix(Value parent, std::string_view step, Budget& budget) {
  std::vector<Slot> slots;
  const std::optional<Dict> dict = parent.get_if<Dict>();
  if (!dict) return slots;
  const std::string prefix = std::string(step.substr(step.starts_with('.') ? 1 : 0)) + '.';
  budget.work().spend(dict->size(), price::node + prefix.size());
  for (const Value key : dict->keys()) {
    if (key.kind() == Kind::str && key.as<Str>().view().starts_with(prefix)) slots.push_back({parent, key, false});
  }
  return slots;
}

/// A path can also lead through what a reading has built, such as the rows of a table, which no copy would hold.
bool is_saved_in(Value root, Value part, Budget& budget) {
  NodeSet seen;
  for (std::vector<Value> todo{root}; !todo.empty();) {
    const Value value = todo.back();
    todo.pop_back();
    if (value.is(part)) return true;
    for (const Run& run : Runs(value, budget.work())) {
      if (run.whole().is(part)) return true;
      run.for_each_compound(budget.work(), [&](Entry child) {
        if (seen.insert(child.value.identity())) todo.push_back(child.value);
      });
    }
  }
  return false;
}

std::vector<Slot> slots_at(const Document& source, std::string_view path, const FollowPath& follow, Budget& budget) {
  std::vector<Slot> slots;
  const std::optional<Value> target = follow_if_there(follow, path);
  for_each_last_step(source.root(), path, follow, [&](Value parent, std::string_view step) {
    if (!target) {
      slots = slots_with_prefix(parent, step, budget);
    } else if (const std::optional<Slot> slot = SlotFinder(source, *target, step, budget).in_or_below(parent)) {
      const Kind kind = slot->container.kind();
      if (kind == Kind::dict || kind == Kind::list || kind == Kind::object) slots = {*slot};
    }
    return !slots.empty();
  });
  if (!slots.empty() && is_saved_in(source.root(), slots[0].container, budget)) return slots;
  follow(path);  // for its error, which says what is there instead
  fail(ErrorCode::unsupported, "'{}' cannot be dropped: only an entry, an attribute or an item of a list can", path);
}

}  // namespace

Document copy_without(const Document& source, std::span<const std::string> paths, const FollowPath& follow,
                      Budget& budget) {
  std::vector<Slot> slots;
  for (const std::string& path : paths) {
    for (const Slot& slot : slots_at(source, path, follow, budget)) slots.push_back(slot);
  }
  // The later items go first, so that the earlier ones keep their indices; and none goes twice.
  const auto index_of = [](const Slot& slot) { return slot.is_index ? slot.key.as<std::int64_t>() : -1; };
  std::ranges::sort(slots, std::greater(), index_of);
  std::set<std::pair<const void*, std::int64_t>> removed_items;

  Builder builder;
  const Value root = builder.import(source, source.root());
  for (const Slot& slot : slots) {
    if (slot.is_index && !removed_items.emplace(slot.container.identity(), index_of(slot)).second) continue;
    if (slot.container.kind() != Kind::object) budget.work().spend(slot.container.size(), price::skipped_node);
    builder.erase(builder.import(source, slot.container), builder.import(source, slot.key));
  }
  return std::move(builder).finish(root);
}

}  // namespace brine::detail
