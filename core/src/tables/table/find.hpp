#pragma once

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

namespace brine::tables::detail {

/// For a value that is no table but holds some, throws an error that tells where the first is.
void refuse_holder_of_tables(Value value, brine::detail::Budget& budget);

}  // namespace brine::tables::detail
