#pragma once

#include <brine/detail/budget.hpp>
#include <brine/load.hpp>

namespace brine::detail {

/// `brine::load` as one part of a larger operation, whose limits take the place of those in `options`. The graph's
/// memory stays charged.
[[nodiscard]] Document load(Buffer input, const LoadOptions& options, Budget& budget);

/// The budget of the load, or other operation, that a builder works for.
[[nodiscard]] Budget& budget_of(Builder& builder);

/// Where a pickle seems to start after a short prefix, such as a length or a cache's header. For error messages.
[[nodiscard]] std::optional<std::size_t> find_pickle_start(ByteSpan input);

}  // namespace brine::detail
