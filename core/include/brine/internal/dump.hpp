#pragma once

#include <brine/detail/budget.hpp>
#include <brine/dump.hpp>

namespace brine::detail {

/// `brine::dump` as one part of a larger operation, whose limits take the place of those in `options`.
void dump(Value root, const Writer& output, const DumpOptions& options, Budget& budget);

}  // namespace brine::detail
