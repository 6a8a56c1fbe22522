#include "numpy/number_text.hpp"

#include <brine/detail/small_floats.hpp>

#include <brine/internal/number_text.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace brine::detail {
namespace {

double number_in(const std::string& text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// The decimal with the fewest digits that rounds to this positive float16.
double shortest_float16(double number) {
  const auto code = Float16Codec::encode(static_cast<float>(number));
  // Below a power of two the floats lie closer, so the nearest decimal may miss where the next one up does not.
  const double middle = (code & 0x3FF) == 0 ? number * (1 + 0x1p-13) : number;
  for (int decimals = 0; decimals < 5; ++decimals) {
    for (const double aim : {number, middle}) {
      const double candidate = number_in(fmt::format("{:.{}e}", aim, decimals));
      if (Float16Codec::encode(static_cast<float>(candidate)) == code) return candidate;
    }
  }
  return number;
}

}  // namespace

std::string numpy_float_text(double number, std::size_t item_size) {
  if (item_size == 8 || number == 0 || !std::isfinite(number)) return float_text(number);
  const double size = std::abs(number);
  const double shortest = std::copysign(
      item_size == 2 ? shortest_float16(size) : number_in(fmt::format("{}", static_cast<float>(size))), number);
  if (size >= 1e-4 && size < (item_size == 2 ? 1e3 : 1e6)) return float_text(shortest);
  char text[32];
  return {text, std::to_chars(text, std::end(text), shortest, std::chars_format::scientific).ptr};
}

std::string numpy_complex_text(std::complex<double> number, std::size_t item_size) {
  return complex_text(numpy_float_text(number.real(), item_size / 2), numpy_float_text(number.imag(), item_size / 2));
}

}  // namespace brine::detail
