#pragma once

#include <brine/limits.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace brine::detail {

class Annex;
class Graph;
class KnownTypes;
struct Memory;

/// What readings keep with a document. Any object leads here, through its class; the graph itself looks at none of it.
struct Home {
  std::shared_ptr<const KnownTypes> types;  ///< The rows that the caller registered, if any.
  const Graph* unfinished = nullptr;        ///< The graph, for as long as it can change.
  std::optional<Limits> limits;             ///< From then on, its limits, fixed for its input.
  std::weak_ptr<const Memory> memory;       ///< For a view that must keep the document's bytes alive.

  mutable std::recursive_mutex annex_mutex;  ///< Recursive, since one reading may ask for another.
  std::shared_ptr<Annex> annex;
  const Memory* annex_memory = nullptr;
};

}  // namespace brine::detail
