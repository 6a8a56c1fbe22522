#include "state_dict/selector.hpp"

#include <fmt/core.h>

namespace brine::detail {

Selector::Selector(const pytorch::Selection& selection)
    : selection_(selection), prefix_has_matched_(selection.strip_prefixes.size()) {
  for (const std::string& pattern : selection.includes) includes_.push_back({NamePattern(pattern)});
  for (const std::string& pattern : selection.excludes) excludes_.push_back({NamePattern(pattern)});
  for (const auto& rename : selection.renames) renames_.push_back({NamePattern(rename.first)});
}

bool Selector::any_matches(std::span<Step> steps, const std::string& name) {
  bool found = false;
  for (Step& step : steps) {
    if (!(found && step.has_matched) && step.pattern.is_in(name)) found = step.has_matched = true;
  }
  return found;
}

std::optional<std::string> Selector::new_name(std::string name) {
  for (std::size_t i = 0; i < prefix_has_matched_.size(); ++i) {
    if (!name.starts_with(selection_.strip_prefixes[i])) continue;
    name.erase(0, selection_.strip_prefixes[i].size());
    prefix_has_matched_[i] = true;
  }
  if ((!includes_.empty() && !any_matches(includes_, name)) || any_matches(excludes_, name)) return std::nullopt;
  for (std::size_t i = 0; i < renames_.size(); ++i) {
    Step& step = renames_[i];
    step.has_matched = step.has_matched || step.pattern.is_in(name);
    name = step.pattern.replace(name, selection_.renames[i].second);
  }
  return name;
}

std::vector<std::string> Selector::notes() const {
  std::vector<std::string> notes;
  const auto note = [&](bool has_matched, std::string_view words, const std::string& text) {
    if (!has_matched) notes.push_back(fmt::format("{} '{}'", words, text));
  };
  for (std::size_t i = 0; i < prefix_has_matched_.size(); ++i) {
    note(prefix_has_matched_[i], "nothing was stripped: no name starts with", selection_.strip_prefixes[i]);
  }
  for (std::size_t i = 0; i < includes_.size(); ++i) {
    note(includes_[i].has_matched, "no name to include matches", selection_.includes[i]);
  }
  for (std::size_t i = 0; i < excludes_.size(); ++i) {
    note(excludes_[i].has_matched, "no name to exclude matches", selection_.excludes[i]);
  }
  for (std::size_t i = 0; i < renames_.size(); ++i) {
    note(renames_[i].has_matched, "no name to rename matches", selection_.renames[i].first);
  }
  return notes;
}

}  // namespace brine::detail
