#pragma once

#include <brine/numpy.hpp>

namespace brine::detail {

/// A float or complex number as NumPy prints it: the fewest digits that tell it from the others of its own size.
[[nodiscard]] std::string numpy_float_text(double number, std::size_t item_size);
[[nodiscard]] std::string numpy_complex_text(std::complex<double> number, std::size_t item_size);

}  // namespace brine::detail
