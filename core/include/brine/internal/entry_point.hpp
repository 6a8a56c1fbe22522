#pragma once

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

namespace brine::detail {

/// The size of a graph with every shared node counted once: about that of its pickle.
[[nodiscard]] std::uint64_t pickled_size(Value root);

/// The only maker of budgets. A public function calls it once, and passes the budget down by reference.
/// `.ci/stages/13-budgets` lists the files that may.
class EntryPoint {
 public:
  /// Limits that went through `Limits::for_input` need no input size.
  [[nodiscard]] static Budget budget(const Limits& limits, std::uint64_t input_size = 0) noexcept {
    return {limits, [input_size] { return input_size; }};
  }
  /// For an input that is still growing. Its size is asked for whenever an account runs out.
  [[nodiscard]] static Budget budget(const Limits& limits, std::function<std::uint64_t()> input_size) noexcept {
    return {limits, std::move(input_size)};
  }
  /// Gives such a budget the limits for the size that its input has reached, for those who read them from it.
  static void refix(Budget& budget, const Limits& fixed) noexcept { budget.limits_ = fixed; }
  /// For an operation that has a value but not the input it came from. The input's size is taken to be that of the
  /// graph with every shared node counted once, and is measured only if a limit's floor does not suffice.
  [[nodiscard]] static Budget budget_for(Value root, const Limits& limits);
};

}  // namespace brine::detail
