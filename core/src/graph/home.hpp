#pragma once

#include <brine/limits.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace brine::detail {

class Annex;
class Graph;
class KnownTypes;

/// What readings keep with a document. Any object leads here, through its class; the graph itself looks at none of it.
struct Home {
  std::shared_ptr<const KnownTypes> types;  ///< The rows that the caller registered, if any.
  const Graph* unfinished = nullptr;        ///< The graph, for as long as it can change.
  std::optional<Limits> limits;             ///< From then on, its limits, fixed for its input.
  std::once_flag annex_is_made;
  std::shared_ptr<Annex> annex;
};

}  // namespace brine::detail
