#include "write/drop.hpp"

#include <brine/builder.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/internal/walk.hpp>

#include <algorithm>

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

/// A key may hold dots and brackets, so the last step may start at any of them.
Slot slot_at(const Document& source, std::string_view path, const FollowPath& follow, Budget& budget) {
  const Value target = follow(path);
  for (std::size_t cut = path.size(); cut-- > 0;) {
    if (cut > 0 && path[cut] != '.' && path[cut] != '[') continue;
    const std::optional<Value> parent = cut == 0 ? source.root() : follow_if_there(follow, path.substr(0, cut));
    const auto slot = parent ? SlotFinder(source, target, path.substr(cut), budget).in_or_below(*parent) : std::nullopt;
    const Kind kind = slot ? slot->container.kind() : Kind::none;
    if (kind == Kind::dict || kind == Kind::list || kind == Kind::object) return *slot;
  }
  fail(ErrorCode::unsupported, "'{}' cannot be dropped: only an entry, an attribute or an item of a list can", path);
}

}  // namespace

Document copy_without(const Document& source, std::span<const std::string> paths, const FollowPath& follow,
                      Budget& budget) {
  std::vector<Slot> slots;
  for (const std::string& path : paths) {
    const Slot slot = slot_at(source, path, follow, budget);
    const auto is_same = [&](const Slot& other) {
      return other.container.is(slot.container) && other.key.is(slot.key);
    };
    if (std::ranges::none_of(slots, is_same)) slots.push_back(slot);
  }
  // The later items first, so that the earlier ones keep their indices.
  std::ranges::sort(slots, std::greater(),
                    [](const Slot& slot) { return slot.is_index ? slot.key.as<std::int64_t>() : 0; });

  Builder builder;
  const Value root = builder.import(source, source.root());
  for (const Slot& slot : slots)
    builder.erase(builder.import(source, slot.container), builder.import(source, slot.key));
  return std::move(builder).finish(root);
}

}  // namespace brine::detail
