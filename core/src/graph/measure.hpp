#pragma once

#include <brine/value.hpp>

namespace brine::detail {

/// About the size of the smallest pickle for this graph.
[[nodiscard]] std::uint64_t pickled_size(Value root);

}  // namespace brine::detail
