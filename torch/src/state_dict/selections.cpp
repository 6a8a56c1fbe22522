#include <brine/internal/fail.hpp>
#include <brine/internal/hash.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <boost/regex.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "state_dict/name_list.hpp"
#include "tensor/access.hpp"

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
  return detail::TensorAccess::selection_of(tensors, std::move(selected));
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
  for (const NamedTensor& entry : tensors) {
    if (!entry.name.starts_with(parent)) continue;
    const std::string_view child = std::string_view(entry.name).substr(0, entry.name.find('.', parent.size()));
    if (seen.insert(child).second) present.add(child);
  }
  detail::fail(ErrorCode::not_found, "there are no tensors under '{}'; the keys that hold some are: {}", key,
               present.text());
}

/// A regular expression whose failures are `Error`s.
class NamePattern {
 public:
  explicit NamePattern(std::string_view pattern) : text_(pattern) {
    try {
      // A name is one line, whatever it holds.
      regex_.assign(text_, boost::regex::perl | boost::regex::no_mod_m);
    } catch (const std::runtime_error& error) {
      detail::fail(ErrorCode::invalid_argument, "'{}' is not a regular expression: {}", text_, error.what());
    }
  }

  [[nodiscard]] bool is_in(const std::string& name) const {
    return guarded(name, [&] { return boost::regex_search(name, regex_); });
  }
  [[nodiscard]] std::string replace(const std::string& name, const std::string& replacement) const {
    return guarded(name, [&] { return boost::regex_replace(name, regex_, replacement); });
  }

 private:
  /// Boost.Regex gives up on a match that backtracks without end.
  template <class Match>
  std::invoke_result_t<Match> guarded(const std::string& name, Match match) const {
    try {
      return match();
    } catch (const std::runtime_error&) {
      throw Error(ErrorCode::over_limit,
                  fmt::format("'{}' takes too many steps to match this name; use a simpler expression", text_),
                  {.tensor = name});
    }
  }

  std::string text_;
  boost::regex regex_;
};

StateDict filter_tensors(const StateDict& tensors, const NamePattern& pattern, bool keep_matches) {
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
  return subtree;
}

StateDict StateDict::strip_prefix(std::string_view prefix) const {
  return select_tensors(
      *this, [&](const std::string& name) { return name.starts_with(prefix) ? name.substr(prefix.size()) : name; });
}

StateDict StateDict::include(std::string_view pattern) const {
  return filter_tensors(*this, NamePattern(pattern), true);
}

StateDict StateDict::exclude(std::string_view pattern) const {
  return filter_tensors(*this, NamePattern(pattern), false);
}

StateDict StateDict::rename(std::string_view pattern, std::string_view replacement) const {
  const NamePattern compiled(pattern);
  const std::string format(replacement);
  return select_tensors(*this, [&](const std::string& name) { return compiled.replace(name, format); });
}

}  // namespace brine::pytorch
