#include "targets/streamed_tree.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/walk.hpp>
#include <brine/pickle_writer.hpp>
#include <brine/text.hpp>

#include <unordered_set>
#include <utility>

#include "targets/checks.hpp"

namespace brine::fuzz {
namespace {

constexpr int deepest = 3;
constexpr std::size_t widest = 4;

/// Only plain containers can be opened. Both the writing and the comparison go by this, so they take the same way.
bool is_opened(Value value, int depth) {
  const std::optional<Dict> dict = value.get_if<Dict>();
  const bool is_plain = dict ? !dict->is_ordered() : value.kind() == Kind::tuple || value.kind() == Kind::list;
  return is_plain && !value.state() && depth < deepest && value.size() <= widest;
}

/// The items, or the keys and values in turn, each with its depth. A key cannot be opened.
std::vector<std::pair<Value, int>> parts_of(Value container, int depth) {
  std::vector<std::pair<Value, int>> parts;
  if (const std::optional<Dict> dict = container.get_if<Dict>()) {
    for (const auto [key, value] : *dict) parts.insert(parts.end(), {{key, deepest}, {value, depth + 1}});
  } else {
    for (const Value item : container.as<Items>()) parts.emplace_back(item, depth + 1);
  }
  return parts;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `deepest`
void write_piece(PickleWriter& writer, Value value, int depth) {
  if (is_opened(value, depth)) {
    writer.open(value.kind());
    for (const auto& [part, part_depth] : parts_of(value, depth)) write_piece(writer, part, part_depth);
    writer.close();
  } else if (value.kind() == Kind::str && !value.python2_bytes()) {
    writer.add_str(value.as<Str>().view());
  } else if (value.kind() == Kind::bytes && !value.python2_bytes()) {
    writer.add_bytes(value.as<ByteSpan>());
  } else {
    writer.add(value);
  }
}

/// Whether `root` or any value in it holds itself. Keys count too.
bool leads_to_cycle(Value root) {
  struct Step {
    Value value;
    bool is_leaving = false;
  };
  detail::Budget budget = detail::EntryPoint::budget_for(root, {});
  std::vector<Step> steps{{root}};
  std::unordered_set<const void*> seen;
  std::unordered_set<const void*> ancestors;
  while (!steps.empty()) {
    const Step step = steps.back();
    steps.pop_back();
    const void* const node = step.value.identity();
    if (step.is_leaving) {
      ancestors.erase(node);
    } else if (ancestors.contains(node)) {
      return true;
    } else if (node != nullptr && seen.insert(node).second) {
      ancestors.insert(node);
      steps.push_back({step.value, true});
      for (const detail::Run& run : detail::Runs(step.value, budget.work())) {
        run.for_each(budget.work(), [&](Entry child) { steps.insert(steps.end(), {{child.key}, {child.value}}); });
      }
    }
  }
  return false;
}

/// What a value shares with earlier ones may be written twice, so their text must not show sharing. A cycle may then
/// take two rounds, and is not compared.
void compare_whole(Value given, Value loaded, bool may_share) {
  const auto text_of = [&](Value value) {
    std::optional<std::string> text;
    if (may_share) attempt([&] { text = to_json(value, {.limits = small_limits}); });
    return may_share ? text : graph_text(value);
  };
  const std::optional<std::string> text = text_of(given);
  if (!text || (may_share && text->find(R"("$cycle")") != std::string::npos)) return;
  const std::string loaded_text = text_of(loaded).value_or(*text);
  // A key is printed as its repr, so a cycle through a key leaves no "$cycle".
  if (may_share && loaded_text != *text && leads_to_cycle(given)) return;
  require_equal(*text, loaded_text, "a value that is added loads as it was");
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `deepest`
void compare_piece(Value given, Value loaded, int depth, bool& has_met_container) {
  if (!is_opened(given, depth)) {
    const bool is_container = given.kind() >= Kind::tuple && given.kind() != Kind::global;
    return compare_whole(given, loaded, is_container && std::exchange(has_met_container, true));
  }
  require(given.kind() == loaded.kind() && given.size() == loaded.size(), "an opened container loads as it was");
  const auto loaded_parts = parts_of(loaded, depth);
  for (std::size_t i = 0; const auto& [part, part_depth] : parts_of(given, depth)) {
    compare_piece(part, loaded_parts[i++].first, part_depth, has_met_container);
  }
}

}  // namespace

void write_as_tree(Value root) {
  std::string pickle;
  const std::optional<Error> error = attempt([&] {
    PickleWriter writer([&](ByteSpan bytes) { pickle += chars_of(bytes); });
    write_piece(writer, root, 0);
    writer.finish();
  });
  if (error) return require(error->code() == ErrorCode::unsupported, "a tree is written if it can be", error->what());
  const std::optional<Document> again = try_load(bytes_of(pickle), {});
  require(again.has_value(), "a written tree loads");
  bool has_met_container = false;
  compare_piece(root, again->root(), 0, has_met_container);
}

}  // namespace brine::fuzz
