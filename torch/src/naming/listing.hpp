#pragma once

#include "naming/tensor_graph.hpp"

namespace brine::detail {

struct NamedNodes {
  pytorch::StateDict tensors;
  std::vector<TensorGraph::Index> nodes;  ///< One for each of `tensors`.
};

/// Names the graph's tensors. With `all`, the hidden ones follow the others.
[[nodiscard]] NamedNodes list_tensors(TensorGraph& graph, bool all);

}  // namespace brine::detail
