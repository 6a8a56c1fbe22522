#include <brine/internal/float_text.hpp>
#include <brine/internal/number_text.hpp>

#include <fmt/core.h>

namespace brine::detail {

std::string integer_literal(Value integer, const Limits& limits, Account& work) {
  if (const auto small = integer.get_if<std::int64_t>()) return std::to_string(*small);
  std::string digits = integer_text(integer, limits.integer_digits.floor);
  const std::uint64_t size = digits.size();
  work.spend(digits.find('x') == digits.npos ? size * (16 + size / 96) : size);
  return digits;
}

std::string float_text(double number) {
  char text[float_text_room];
  return {text, write_float(text, number)};
}

std::string complex_text(std::string_view real, std::string_view imag) {
  if (real.ends_with(".0")) real.remove_suffix(2);
  if (imag.ends_with(".0")) imag.remove_suffix(2);
  if (real == "0") return fmt::format("{}j", imag);
  return fmt::format("({}{}{}j)", real, imag.starts_with('-') ? "" : "+", imag);
}

std::string shape_text(std::span<const std::int64_t> shape) {
  std::string sizes;
  for (const std::int64_t size : shape) sizes.append(sizes.empty() ? "" : ", ").append(std::to_string(size));
  return fmt::format("({}{})", sizes, shape.size() == 1 ? "," : "");
}

}  // namespace brine::detail
