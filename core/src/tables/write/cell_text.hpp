#pragma once

// Cells of any type as text.

#include "tables/arrow/array.hpp"
#include "tables/write/output.hpp"

namespace brine::tables::detail {

/// A cell in the forms of `json --data`.
void write_json(Output& output, const Array& array, std::size_t row, Account& work);
[[nodiscard]] std::string json_text(const Array& array, std::size_t row, const Context& context);

/// What Python's `str` gives for the cell in pandas. A list or record stops growing once it has `enough` bytes.
[[nodiscard]] std::string python_text(const Array& array, std::size_t row, const Context& context,
                                      std::size_t enough = SIZE_MAX);

/// The name as Python's `repr` quotes it.
[[nodiscard]] std::string python_quoted(std::string_view text);

}  // namespace brine::tables::detail
