#pragma once

#include "tables/read/plan.hpp"

namespace brine::tables::detail {

struct ReadColumn {
  const PlannedColumn* planned;
  Series series;
};

/// The JSON under a schema's key "pandas", from which pyarrow restores a frame's index, labels and dtypes.
[[nodiscard]] std::string pandas_metadata(const Plan& plan, std::span<const ReadColumn> columns);

}  // namespace brine::tables::detail
