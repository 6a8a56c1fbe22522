#pragma once

// Tables as plain Python values, for readings.

#include <brine/builder.hpp>

namespace brine::tables::detail {

/// A list with a dict for each row. Each cell of a column that cannot be read is an object that says why.
[[nodiscard]] Value build_rows(Value table, Builder& builder);
/// A list of the cells of an array.
[[nodiscard]] Value build_cells(Value array, Builder& builder);

}  // namespace brine::tables::detail
