#include "write/module_state.hpp"

#include <brine/internal/value_text.hpp>

#include <algorithm>
#include <unordered_set>

namespace brine::detail {

bool has_only_first_versions(Value metadata, Account& work) {
  const std::optional<Dict> modules = metadata.get_if<Dict>();
  if (!modules) return metadata.is_none();
  work.spend(modules->size(), price::hashed_node);
  return std::ranges::all_of(*modules, [](Entry module) {
    const std::optional<Dict> facts = module.value.get_if<Dict>();
    return facts && facts->size() == 1 && facts->find("version").value_or(Value()).is(1);
  });
}

std::string name_within(std::string_view outer, std::string_view word, std::optional<Value> key, Budget& budget) {
  std::string name(outer);
  const auto append = [&](std::string_view part) { name.append(name.empty() ? "" : ".").append(part); };
  if (!word.empty()) append(word);
  if (const std::optional<Str> text = key ? key->get_if<Str>() : std::nullopt) {
    append(text->view());
  } else if (key) {
    append(key_text(*key, budget, budget.limits().name_length.floor).text);
  }
  budget.work().spend(price::tensor_name + name.size());
  return name;
}

std::optional<ModuleState> module_state(Object module, Budget& budget) {
  struct OpenModule {
    Value module;
    std::string name;
    std::vector<ModuleEntry> entries;
    std::size_t next = 0;
  };
  ModuleState state;
  std::vector<OpenModule> open;
  std::unordered_set<const void*> on_path;
  const auto enter = [&](Value value, const std::string& name) {
    const std::optional<Object> object = value.get_if<Object>();
    auto entries = object ? module_entries(*object, nullptr, budget) : std::nullopt;
    if (!entries) return false;
    if (!on_path.insert(value.identity()).second) return true;
    budget.memory().spend(entries->size() + 4, price::copied_value);
    state.versions.emplace_back(name, module_version(*object));
    open.push_back({value, name, std::move(*entries)});
    return true;
  };

  if (!enter(module, "")) return std::nullopt;
  while (!open.empty()) {
    OpenModule& outer = open.back();
    if (outer.next == outer.entries.size()) {
      on_path.erase(outer.module.identity());
      open.pop_back();
      continue;
    }
    const ModuleEntry entry = outer.entries[outer.next++];
    // A parameter that is None has no entry, but the bias of a quantized convolution has.
    if (entry.role == ModuleEntry::Role::transient || (entry.value.is_none() && entry.label.word != "bias")) continue;
    std::string name = name_within(outer.name, entry.label.word, entry.label.key, budget);
    budget.memory().spend(price::copied_value + 4 * name.size());
    if (entry.role == ModuleEntry::Role::submodule && enter(entry.value, name)) continue;
    state.entries.emplace_back(std::move(name), entry);
  }
  return state;
}

}  // namespace brine::detail
