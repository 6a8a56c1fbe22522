#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/diff.hpp>

#include <optional>
#include <string>
#include <vector>

#include "state_dict/selector.hpp"

namespace brine::detail {

/// One side of a comparison of values.
struct ValueSide {
  std::optional<Value> root;          ///< Empty if the side has nothing.
  const pytorch::StateDict& tensors;  ///< All that are under it, before the selection.
};

struct ValueDifferences {
  std::vector<std::string> only_in_a;
  std::vector<std::string> only_in_b;
  std::vector<pytorch::Change> changed;
  std::vector<std::string> compared_arrays;  ///< Those that cannot be read as tensors, such as masked ones.
  bool has_unnamed_repeats = false;          ///< Whether a shared value that differs is not told under each name.
};

/// Compares all but the tensors. Names are dotted, as those of tensors are.
[[nodiscard]] ValueDifferences diff_values(const ValueSide& a, const ValueSide& b, const pytorch::DiffOptions& options,
                                           Selector& selector, Budget& budget);

}  // namespace brine::detail
