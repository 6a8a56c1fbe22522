#pragma once

#include <brine/numpy.hpp>

#include "tables/arrow/lazy_array.hpp"

namespace brine::tables::detail {

[[nodiscard]] numpy::Array open_numpy(Value array, const Context& context);

/// Some elements, counted in row-major order. NaN and NaT are null, and so is what a mask hides.
[[nodiscard]] ArrayPtr read_numpy(const numpy::Array& array, std::size_t first, std::size_t count, Context& context);
/// The same on request, where the type does not depend on the values.
[[nodiscard]] LazyArray read_numpy_lazily(const std::shared_ptr<const numpy::Array>& array, std::size_t first,
                                          std::size_t count, Context& context);
/// As `read_numpy` for numbers and bools, with no nulls.
[[nodiscard]] Array read_numbers(const numpy::Array& array, std::size_t first, std::size_t count,
                                 const Context& context);
/// One field of some records, as `read_numpy` would give it.
[[nodiscard]] ArrayPtr read_numpy_field(const numpy::Array& records, const numpy::Field& field, std::size_t first,
                                        std::size_t count, Context& context);
/// All of an array of integers that has one dimension.
[[nodiscard]] Array read_integers(Value array, std::string_view what, const Context& context);

/// Makes NaN null, in a column of floats.
void mark_nans(Array& array, const Context& context);
/// Makes NumPy's NaT null, in a column of int64.
void mark_nats(Array& array, const Context& context);

}  // namespace brine::tables::detail
