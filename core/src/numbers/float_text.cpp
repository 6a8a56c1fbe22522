#include <brine/internal/float_text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string_view>
#include <utility>

namespace brine::detail {
namespace {

/// `significand` times ten to the power of `exponent`.
struct ShortDecimal {
  std::uint64_t significand;
  int exponent;
};

/// The shortest decimal that rounds to this positive number, as Python and NumPy choose it. fmt's public way there
/// takes twice as long, and lays the digits out differently.
template <class Float>
ShortDecimal shortest(Float number) {
  const auto decimal = fmt::detail::dragonbox::to_decimal(number);
  return {decimal.significand, decimal.exponent};
}

/// The same for a float16, which is small enough to try one power of ten after another in exact integers.
ShortDecimal shortest_float16(double number) {
  constexpr int unit_bits = 26;  // a quarter of the smallest float16 is 1
  auto value = static_cast<std::uint64_t>(number * (1U << unit_bits));
  const std::uint64_t spacing = std::max<std::uint64_t>(std::bit_floor(value) >> 10U, 4);
  const bool takes_ties = (value & spacing) == 0;
  // Below a power of two the floats lie closer.
  std::uint64_t below = std::has_single_bit(value) && spacing > 4 ? spacing / 4 : spacing / 2;
  std::uint64_t above = spacing / 2;
  std::uint64_t step = std::uint64_t{10'000} << unit_bits;
  for (int exponent = 4;; --exponent) {
    const std::uint64_t count = exponent > 0 ? value / step : value >> unit_bits;
    const std::uint64_t down = value - count * step;
    const std::uint64_t up = step - down;
    const bool down_fits = down < below + (takes_ties ? 1 : 0);
    const bool up_fits = up < above + (takes_ties ? 1 : 0);
    if (down_fits || up_fits) {
      const bool up_is_nearer = up < down || (up == down && count % 2 != 0);
      return {count + (!down_fits || (up_fits && up_is_nearer) ? 1 : 0), exponent};
    }
    if (exponent > 0) {
      step /= 10;
    } else {
      value *= 10;
      below *= 10;
      above *= 10;
    }
  }
}

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

int digit_count(std::uint64_t number) {
  const int at_least = static_cast<int>(std::bit_width(number)) * 1233 >> 12U;  // times log10(2)
  return at_least + (number >= powers_of_ten[at_least] ? 1 : 0);
}

/// Writes 17 digits: those of the significand, and then zeros. Its length is hard to foresee, so nothing branches on
/// it.
void write_significand(char* out, std::uint64_t significand, int count) {
  constexpr std::uint64_t group = digits::hundred_million;
  const std::uint64_t filled = significand * powers_of_ten[17 - count];
  const std::uint64_t high = filled / group;
  *out = static_cast<char>('0' + high / group);
  digits::write_padded(digits::write_padded(out + 1, high % group), filled % group);
}

char* write_word(char* out, std::string_view word) { return out + word.copy(out, word.size()); }

char* write_positional(char* out, ShortDecimal number) {
  constexpr std::size_t most_whole_digits = 16;
  const int count = digit_count(number.significand);
  const int whole_digits = count + number.exponent;
  if (whole_digits <= 0) {
    write_word(out, "0.000000");
    out += 2 - whole_digits;
    write_significand(out, number.significand, count);
    return out + count;
  }
  write_significand(out, number.significand, count);
  char* const point = out + whole_digits;
  if (number.exponent >= 0) return write_word(point, ".0");
  std::memmove(point + 1, point, most_whole_digits);
  *point = '.';
  return out + count + 1;
}

char* write_scientific(char* out, ShortDecimal number) {
  char* end = write_integer(out + 1, number.significand);
  const int exponent = number.exponent + static_cast<int>(end - out) - 2;
  out[0] = std::exchange(out[1], '.');
  if (end == out + 2) --end;
  end = write_word(end, exponent < 0 ? "e-" : "e+");
  return digits::write_padded(end, std::abs(exponent), std::abs(exponent) < 100 ? 2 : 3);
}

template <class Shortest>
char* write_shortest(char* out, double number, double least_scientific, Shortest shortest_of) {
  if (std::isnan(number)) return write_word(out, "nan");
  *out = '-';
  out += std::signbit(number) ? 1 : 0;
  const double size = std::abs(number);
  if (size >= 1e-4 && size < least_scientific) return write_positional(out, shortest_of(size));
  if (size == 0 || std::isinf(size)) return write_word(out, size == 0 ? "0.0" : "inf");
  return write_scientific(out, shortest_of(size));
}

}  // namespace

char* write_float(char* out, double number) noexcept { return write_shortest(out, number, 1e16, shortest<double>); }

char* write_float(char* out, double number, std::size_t item_size) noexcept {
  if (item_size == 2) return write_shortest(out, number, 1e3, shortest_float16);
  if (item_size == 8) return write_float(out, number);
  return write_shortest(out, number, 1e6, [](double size) { return shortest(static_cast<float>(size)); });
}

}  // namespace brine::detail
