#pragma once

#include <brine/pytorch/state_dict.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace brine::pytorch {

/// Steps that pick and rename tensors, in the order in which they apply. Each works like the member of `StateDict` that
/// it is named after.
struct Selection {
  std::optional<std::string> under{};
  std::vector<std::string> strip_prefixes{};
  std::vector<std::string> includes{};  ///< A name stays if it has a match for any of them.
  std::vector<std::string> excludes{};
  std::vector<std::pair<std::string, std::string>> renames{};  ///< A pattern and its replacement.

  [[nodiscard]] bool empty() const noexcept {
    return !under && strip_prefixes.empty() && includes.empty() && excludes.empty() && renames.empty();
  }
};

struct Selected {
  StateDict tensors;
  std::vector<std::string> notes;  ///< A sentence for each step that matched no name.
};

[[nodiscard]] Selected select(const StateDict& tensors, const Selection& selection);

}  // namespace brine::pytorch
