#include <brine/internal/fail.hpp>
#include <brine/internal/hash.hpp>
#include <brine/internal/nearest.hpp>
#include <brine/pytorch/selection.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "state_dict/access.hpp"
#include "state_dict/name_list.hpp"
#include "state_dict/name_pattern.hpp"
#include "state_dict/selector.hpp"

namespace brine::pytorch {
namespace {

/// The tensors to which `new_name` gives a name, under that name.
StateDict select_tensors(const StateDict& tensors,
                         const std::function<std::optional<std::string>(const std::string&)>& new_name) {
  std::vector<NamedTensor> selected;
  std::unordered_map<std::string, std::string_view, detail::SeededHash> old_names;
  for (const auto& [name, tensor] : tensors) {
    std::optional<std::string> renamed = new_name(name);
    if (!renamed) continue;
    if (const auto [earlier, is_new] = old_names.emplace(*renamed, name); !is_new) {
      detail::fail(ErrorCode::mismatch, "'{}' and '{}' would both be named '{}'", earlier->second, name, *renamed);
    }
    selected.push_back({*std::move(renamed), tensor});
  }
  return detail::StateDictAccess::selection_of(tensors, std::move(selected));
}

/// The longest run of whole parts of `path`, each with its dot, that some name starts with.
std::string_view longest_subtree(const StateDict& tensors, std::string_view path) {
  std::size_t longest = 0;
  for (const NamedTensor& entry : tensors) {
    longest = std::max<std::size_t>(longest, std::ranges::mismatch(path, entry.name).in1 - path.begin());
  }
  return path.substr(0, path.substr(0, longest).rfind('.') + 1);
}

[[noreturn]] void fail_no_subtree(const StateDict& tensors, std::string_view key, std::string_view prefix) {
  if (tensors.contains(key)) detail::fail(ErrorCode::not_found, "'{}' is one tensor, with nothing under it", key);
  const std::string_view parent = longest_subtree(tensors, prefix);
  std::unordered_set<std::string_view, detail::SeededHash> seen;
  detail::NameList present;
  detail::NearestName nearest(prefix.substr(parent.size(), prefix.find('.', parent.size()) - parent.size()));
  for (const NamedTensor& entry : tensors) {
    if (!entry.name.starts_with(parent)) continue;
    const std::string_view child = std::string_view(entry.name).substr(0, entry.name.find('.', parent.size()));
    if (!seen.insert(child).second) continue;
    present.add(child);
    nearest.consider(child.substr(parent.size()));
  }
  const std::optional<std::string>& meant = nearest.best();
  detail::fail(ErrorCode::not_found, "there are no tensors under '{}'{}; the keys that hold some are: {}", key,
               meant ? fmt::format(" (did you mean '{}{}'?)", parent, *meant) : "", present.text());
}

StateDict filter_tensors(const StateDict& tensors, const detail::NamePattern& pattern, bool keep_matches) {
  return select_tensors(tensors, [&](const std::string& name) {
    return pattern.is_in(name) == keep_matches ? std::optional(name) : std::nullopt;
  });
}

}  // namespace

StateDict StateDict::under(std::string_view key) const {
  const std::string prefix = std::string(key) + '.';
  StateDict subtree = select_tensors(*this, [&](const std::string& name) {
    return name.starts_with(prefix) ? std::optional(name.substr(prefix.size())) : std::nullopt;
  });
  if (subtree.empty()) fail_no_subtree(*this, key, prefix);
  return detail::StateDictAccess::as_selection(std::move(subtree));
}

StateDict StateDict::strip_prefix(std::string_view prefix) const {
  return select_tensors(
      *this, [&](const std::string& name) { return name.starts_with(prefix) ? name.substr(prefix.size()) : name; });
}

StateDict StateDict::include(std::string_view pattern) const {
  return filter_tensors(*this, detail::NamePattern(pattern), true);
}

StateDict StateDict::exclude(std::string_view pattern) const {
  return filter_tensors(*this, detail::NamePattern(pattern), false);
}

StateDict StateDict::rename(std::string_view pattern, std::string_view replacement) const {
  const detail::NamePattern compiled(pattern);
  const std::string format(replacement);
  return select_tensors(*this, [&](const std::string& name) { return compiled.replace(name, format); });
}

Selected select(const StateDict& tensors, const Selection& selection) {
  if (selection.empty()) return {tensors, {}};
  detail::Selector selector(selection);
  StateDict selected = selector.select(selection.under ? tensors.under(*selection.under) : tensors);
  return {std::move(selected), selector.notes()};
}

}  // namespace brine::pytorch

namespace brine::detail {

pytorch::StateDict Selector::select(const pytorch::StateDict& tensors) {
  return pytorch::select_tensors(tensors, [this](const std::string& name) { return new_name(name); });
}

}  // namespace brine::detail
