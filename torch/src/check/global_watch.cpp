#include "check/global_watch.hpp"

#include <brine/internal/reading_shorthands.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "state_dict/name_list.hpp"

namespace brine::detail {
namespace {

std::string full_name_of(Global global) { return fmt::format("{}.{}", global.module(), global.name()); }

bool matches_wildcards(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  for (pattern.remove_prefix(star + 1); (star = pattern.find('*')) != std::string_view::npos;
       pattern.remove_prefix(star + 1)) {
    const std::size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
  return text.ends_with(pattern);
}

/// The first of equal names, in order.
std::vector<std::string> distinct(const std::vector<std::string>& names) {
  std::set<std::string_view> seen;
  std::vector<std::string> firsts;
  for (const std::string& name : names) {
    if (seen.insert(name).second) firsts.push_back(name);
  }
  return firsts;
}

}  // namespace

bool GlobalWatch::is_allowed(Global global, const std::string& full_name) const {
  // Python follows the dots in a name through attributes, so "os.system" in any module that imports os is just that.
  const bool may_leave_module = global.name().find('.') != std::string_view::npos;
  return std::ranges::any_of(options_.allow, [&](const std::string& pattern) {
    return may_leave_module ? pattern == full_name : matches_wildcards(pattern, full_name);
  });
}

LoadOptions GlobalWatch::load_options(bool strict) {
  LoadOptions watched = options_.load;
  watched.strict = strict;
  watched.find_class = [this](Global global) -> std::optional<Reconstructor> {
    const std::string& name = asked_.emplace_back(full_name_of(global));
    if (options_.load.find_class) {
      if (std::optional<Reconstructor> own = options_.load.find_class(global)) return own;
    }
    if (is_data_type(global.module(), global.name(), options_.load.classes)) return std::nullopt;
    if (!is_allowed(global, name)) unknown_.push_back(name);
    return Reconstructor();
  };
  return watched;
}

void GlobalWatch::add(std::span<const Global> globals) {
  for (const Global global : globals) listed_.push_back(full_name_of(global));
}

void GlobalWatch::report_to(pytorch::FileCheck& file) {
  for (std::string& name : std::exchange(asked_, {})) listed_.push_back(std::move(name));
  file.globals = distinct(std::exchange(listed_, {}));
  file.unknown = distinct(std::exchange(unknown_, {}));
  if (!options_.load.strict || file.unknown.empty()) return;
  file.refused = file.unknown;
  if (file.error) return;
  NameList names;
  for (const std::string& name : file.refused) names.add(name);
  const bool is_one = file.refused.size() == 1;
  file.error = Error(ErrorCode::refused,
                     fmt::format("strict mode refuses the global{} {}; if you trust {}, allow {} by name with --allow",
                                 is_one ? "" : "s", names.text(), is_one ? "it" : "them", is_one ? "it" : "them"));
}

}  // namespace brine::detail
