#pragma once

#include <brine/value.hpp>

namespace brine::detail {

/// Whether a value claims to be a NumPy array of records, at a fixed cost. The rest of it is not checked.
[[nodiscard]] bool claims_records(Value array) noexcept;

}  // namespace brine::detail
