#include "numpy/number_text.hpp"

#include <brine/internal/float_text.hpp>
#include <brine/internal/number_text.hpp>

namespace brine::detail {

std::string numpy_float_text(double number, std::size_t item_size) {
  char text[float_text_room];
  return {text, write_float(text, number, item_size)};
}

std::string numpy_complex_text(std::complex<double> number, std::size_t item_size) {
  return complex_text(numpy_float_text(number.real(), item_size / 2), numpy_float_text(number.imag(), item_size / 2));
}

}  // namespace brine::detail
