#pragma once

#include "tables/arrow/array.hpp"

namespace brine::tables::detail {

/// Writes a bool, number, decimal, date, time, timestamp or duration, and returns its end, which is at most
/// `Output::most_room` bytes on. Floats are as short as reads back exactly, durations are seconds, and the others are
/// ISO 8601 with `separator` before the time of day. A zone that only a database could tell is written as UTC.
char* write_scalar(char* out, const Array& array, std::size_t row, char separator);
[[nodiscard]] std::string scalar_text(const Array& array, std::size_t row, char separator = ' ');
[[nodiscard]] bool is_scalar(const Type& type) noexcept;

/// A duration as pandas prints it: "-1 days +23:59:59.500000".
[[nodiscard]] std::string timedelta_text(std::int64_t count, TimeUnit unit);

/// Division that rounds down, with what is left.
struct Quotient {
  std::int64_t whole;
  std::int64_t rest;
};
[[nodiscard]] constexpr Quotient divide_down(std::int64_t number, std::int64_t divisor) noexcept {
  const std::int64_t rest = number % divisor;
  return rest < 0 ? Quotient{number / divisor - 1, rest + divisor} : Quotient{number / divisor, rest};
}

/// Of a date, in either of its forms.
[[nodiscard]] inline std::int64_t days_at(const Array& array, std::size_t row) noexcept {
  return array.integer(row) / (array.type->stored == DType::int64 ? seconds_per_day * 1000 : 1);
}

}  // namespace brine::tables::detail
