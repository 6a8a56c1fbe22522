#pragma once

#include <brine/tables.hpp>

#include "tables/arrow/context.hpp"

namespace brine::tables::detail {

/// What `show` writes. It reads only the columns that it prints.
[[nodiscard]] std::string table_text(Value table, std::size_t width, bool is_full, Budget& budget);

}  // namespace brine::tables::detail
