// Class a.b.C lies in code/a/b.py, and starts:
//
//   class C(Module):
//     __parameters__ = ["weight", "bias", ]
//     __buffers__ = []
//
// PyTorch writes these lines itself, always in this form. Nothing else of the code is looked at.

#include "containers/script_classes.hpp"

#include <algorithm>
#include <set>

namespace brine::detail {
namespace {

/// Takes the text up to `separator`, and the separator, off the front.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

std::vector<std::string> declared_names(std::string_view line, Account& memory) {
  take_until(line, "\"");
  line = line.substr(0, line.rfind('"'));  // the names are not escaped, so a lone quote ends none
  std::vector<std::string> names;
  while (!line.empty()) {
    const std::string_view name = take_until(line, "\", \"");
    memory.spend(2 * sizeof(std::string) + name.size());
    names.emplace_back(name);
  }
  return names;
}

void add_script_classes(ScriptClasses& classes, std::string_view module, std::string_view code, Account& memory) {
  ScriptClass* current = nullptr;
  while (!code.empty()) {
    std::string_view line = take_until(code, "\n");
    if (line.starts_with("class ")) {
      take_until(line, " ");
      const std::string_view name = take_until(line, "(");
      memory.spend(2 * sizeof(ScriptClasses::value_type) + module.size() + name.size());
      current = line.starts_with("Module):") ? &classes[fmt::format("{}.{}", module, name)] : nullptr;
    } else if (current != nullptr && line.starts_with("  __parameters__ = [")) {
      current->parameters = declared_names(line, memory);
    } else if (current != nullptr && line.starts_with("  __buffers__ = [")) {
      current->buffers = declared_names(line, memory);
    }
  }
}

}  // namespace

void read_script_classes(const Folder& archive, std::span<const Global> globals, ScriptClasses& classes,
                         Opening& opening) {
  Account& memory = opening.budget().memory();
  std::set<std::string> seen;
  for (const Global global : globals) {
    if (!global.module().starts_with("__torch__") || global.module().size() > UINT16_MAX) continue;
    memory.spend(global.module().size());
    std::string path(global.module());
    std::ranges::replace(path, '.', '/');
    path = fmt::format("code/{}.py", path);
    if (!archive.contains(path) || !seen.insert(path).second) continue;  // C++ classes have no code
    const Buffer code = archive.read(path);
    opening.budget().work().spend(code.size());
    add_script_classes(classes, global.module(), chars_of(code.bytes()), memory);
  }
}

void merge_script_classes(ScriptClasses& classes, ScriptClasses more, Account& work) {
  classes.merge(more);
  for (const auto& [name, other] : more) {
    ScriptClass& known = classes[name];
    work.spend(known.parameters.size() + known.buffers.size(), price::built_entry);
    std::set<std::string> listed(known.parameters.begin(), known.parameters.end());
    listed.insert(known.buffers.begin(), known.buffers.end());
    const auto is_new = [&](const std::string& member) { return !listed.contains(member); };
    std::ranges::copy_if(other.parameters, std::back_inserter(known.parameters), is_new);
    std::ranges::copy_if(other.buffers, std::back_inserter(known.buffers), is_new);
  }
}

}  // namespace brine::detail
