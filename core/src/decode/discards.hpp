#pragma once

#include "graph/graph.hpp"

#include <vector>

namespace brine::detail {

/// What a pickle takes off its stack without using it. Python has made the calls in it all the same, and those that
/// the result does not hold would be lost. Which they are is known only at the end.
class Discards {
 public:
  explicit Discards(Graph& graph) noexcept : graph_(graph) {}

  struct Discard {
    Cell value;
    Cell below = Cell::absent();  ///< What was then on top, unless that was a mark.
    bool is_before_root = false;
    /// For a dict that was fetched from the memo only to be filled, the entries that it gained.
    std::uint32_t late_begin = 0;
    std::uint32_t late_end = 0;
  };

  void note(const Discard& discard);

  /// Gives each call that `root` does not hold to the object below it, or else to the document.
  void settle(Cell root) {
    if (!discards_.empty()) keep_calls(root);
  }

 private:
  void keep_calls(Cell root);

  Graph& graph_;
  std::vector<Discard> discards_;
};

}  // namespace brine::detail
