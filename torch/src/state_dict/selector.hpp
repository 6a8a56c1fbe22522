#pragma once

#include <brine/pytorch/selection.hpp>

#include <optional>
#include <string>
#include <vector>

#include "state_dict/name_pattern.hpp"

namespace brine::detail {

/// The steps of a selection after `under`, applied to one name at a time. It remembers which of them have matched.
class Selector {
 public:
  /// It borrows the selection.
  explicit Selector(const pytorch::Selection& selection);

  /// Nothing for a name that is left out.
  [[nodiscard]] std::optional<std::string> new_name(std::string name);
  [[nodiscard]] pytorch::StateDict select(const pytorch::StateDict& tensors);

  [[nodiscard]] bool renames() const noexcept { return !selection_.strip_prefixes.empty() || !renames_.empty(); }
  [[nodiscard]] bool has_steps() const noexcept { return renames() || !includes_.empty() || !excludes_.empty(); }

  /// A sentence for each step that no name has matched so far.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct Step {
    NamePattern pattern;
    bool has_matched = false;
  };
  /// Tries every step that has yet to match.
  static bool any_matches(std::span<Step> steps, const std::string& name);

  const pytorch::Selection& selection_;
  std::vector<bool> prefix_has_matched_;
  std::vector<Step> includes_;
  std::vector<Step> excludes_;
  std::vector<Step> renames_;
};

}  // namespace brine::detail
