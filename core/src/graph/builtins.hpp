#pragma once

// Old protocols have no opcodes for sets, bytes and the like, and spell them as calls. Resolving those calls here gives
// built-in types one graph under every protocol.

#include "graph/graph.hpp"

#include <vector>

namespace brine::detail {

[[nodiscard]] Builtin find_builtin(std::string_view module, std::string_view name) noexcept;

/// The result of calling a global or object with a tuple.
[[nodiscard]] Cell resolve_call(Graph& graph, Cell callee, Cell args);

/// A table's keys and values, alternating.
[[nodiscard]] std::vector<Cell> pairs_of(Graph& graph, const TableNode& table);

}  // namespace brine::detail
