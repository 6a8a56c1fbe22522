#include "tables/write/scalar_text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "tables/arrow/decimal.hpp"
#include "tables/write/output.hpp"

namespace brine::tables::detail {
namespace {

char* write_text(char* out, std::string_view text) noexcept { return std::copy_n(text.data(), text.size(), out); }

template <class Integer>
char* write_integer(char* out, Integer number) noexcept {
  return std::to_chars(out, out + 20, number).ptr;
}

template <int Count>
char* write_digits(char* out, std::int64_t number) noexcept {
  auto left = static_cast<std::uint32_t>(number);
  for (int i = Count; i-- > 0; left /= 10) out[i] = static_cast<char>('0' + left % 10);
  return out + Count;
}

template <class Float>
char* write_float(char* out, Float number) {
  if (std::isnan(number)) return write_text(out, "nan");
  char* end = fmt::format_to(out, FMT_COMPILE("{}"), number);
  // The point keeps a reader from taking the column for integers.
  const bool looks_whole =
      std::abs(number) <= static_cast<Float>(1e16) && std::trunc(number) == number && std::find(out, end, 'e') == end;
  return looks_whole ? write_text(end, ".0") : end;
}

char* write_number(char* out, const Array& array, std::size_t row) {
  switch (array.type->stored) {
    case DType::float64: return write_float(out, load_at<double>(array.values, row));
    case DType::float32:
    case DType::float16: return write_float(out, static_cast<float>(array.floating(row)));
    case DType::uint64: return write_integer(out, load_at<std::uint64_t>(array.values, row));
    default: return write_integer(out, array.integer(row));
  }
}

char* write_date(char* out, std::int64_t days) {
  // The calendar repeats every 400 years, which brings any day within reach of std::chrono.
  const auto [cycles, day] = divide_down(days, 146'097);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  const std::int64_t year = static_cast<int>(date.year()) + 400 * cycles;
  out = year >= 0 && year <= 9999 ? write_digits<4>(out, year) : fmt::format_to(out, "{:+05}", year);
  *out++ = '-';
  out = write_digits<2>(out, static_cast<unsigned>(date.month()));
  *out++ = '-';
  return write_digits<2>(out, static_cast<unsigned>(date.day()));
}

char* write_minutes(char* out, std::int64_t minutes) noexcept {
  out = write_digits<2>(out, minutes / 60);
  *out++ = ':';
  return write_digits<2>(out, minutes % 60);
}

char* write_clock(char* out, std::int64_t seconds, std::int64_t nanoseconds) noexcept {
  out = write_minutes(out, seconds / 60);
  *out++ = ':';
  out = write_digits<2>(out, seconds % 60);
  if (nanoseconds == 0) return out;
  *out++ = '.';
  return nanoseconds % 1000 == 0 ? write_digits<6>(out, nanoseconds / 1000) : write_digits<9>(out, nanoseconds);
}

/// Whole seconds, and the nanoseconds after them.
Quotient split_seconds(std::int64_t count, TimeUnit unit) noexcept {
  // A case for each unit, since dividing by a constant is many times as fast.
  const auto split = [count](std::int64_t per_second) {
    const auto [seconds, rest] = divide_down(count, per_second);
    return Quotient{seconds, rest * (1'000'000'000 / per_second)};
  };
  switch (unit) {
    case TimeUnit::seconds: return split(1);
    case TimeUnit::milliseconds: return split(1'000);
    case TimeUnit::microseconds: return split(1'000'000);
    default: return split(1'000'000'000);
  }
}

char* write_timestamp(char* out, std::int64_t count, const Type& type, char separator) {
  const auto [seconds, nanoseconds] = split_seconds(count, type.unit);
  const std::int64_t offset = type.zone.empty() ? 0 : fixed_offset(type.zone).value_or(0);
  const auto [day, utc_second] = divide_down(seconds, seconds_per_day);
  const auto [shift, second] = divide_down(utc_second + offset, seconds_per_day);
  out = write_date(out, day + shift);
  *out++ = separator;
  out = write_clock(out, second, nanoseconds);
  if (type.zone.empty()) return out;
  *out++ = offset < 0 ? '-' : '+';
  return write_minutes(out, std::abs(offset) / 60);
}

char* write_seconds(char* out, std::int64_t count, TimeUnit unit) noexcept {
  const std::uint64_t size = count < 0 ? 0 - static_cast<std::uint64_t>(count) : count;
  const auto per_second = static_cast<std::uint64_t>(units_per_second(unit));
  if (count < 0) *out++ = '-';
  out = write_integer(out, size / per_second);
  *out++ = '.';
  out = write_digits<9>(out, static_cast<std::int64_t>(size % per_second * (1'000'000'000 / per_second)));
  while (out[-1] == '0' && out[-2] != '.') --out;
  return out;
}

}  // namespace

bool is_scalar(const Type& type) noexcept {
  using enum TypeId;
  const TypeId id = type.id;
  return id == boolean || id == number || id == decimal || id == date || id == time || id == timestamp ||
         id == duration;
}

char* write_scalar(char* out, const Array& array, std::size_t row, char separator) {
  const Type& type = *array.type;
  switch (type.id) {
    case TypeId::boolean: return write_text(out, bit_at(array.values.data(), row) ? "true" : "false");
    case TypeId::decimal: return write_text(out, decimal_text(bytes_of(array.chars(row)), type.scale));
    case TypeId::date: return write_date(out, days_at(array, row));
    case TypeId::time: {
      const auto [seconds, nanoseconds] = split_seconds(array.integer(row), type.unit);
      return write_clock(out, seconds, nanoseconds);
    }
    case TypeId::timestamp: return write_timestamp(out, array.integer(row), type, separator);
    case TypeId::duration: return write_seconds(out, array.integer(row), type.unit);
    default: return write_number(out, array, row);
  }
}

std::string scalar_text(const Array& array, std::size_t row, char separator) {
  char text[Output::most_room];
  return {text, write_scalar(text, array, row, separator)};
}

std::string timedelta_text(std::int64_t count, TimeUnit unit) {
  const auto [seconds, nanoseconds] = split_seconds(count, unit);
  const auto [days, second] = divide_down(seconds, seconds_per_day);
  char clock[Output::most_room];
  return fmt::format("{} days {}{}", days, days < 0 ? "+" : "",
                     std::string(clock, write_clock(clock, second, nanoseconds)));
}

}  // namespace brine::tables::detail
