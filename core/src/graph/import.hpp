#pragma once

#include "graph/graph.hpp"

namespace brine::detail {

/// Copies what `part` reaches in `source` into `graph`, as `Builder::import` describes.
[[nodiscard]] Cell import_part(Graph& graph, const Document& source, Cell part);

}  // namespace brine::detail
