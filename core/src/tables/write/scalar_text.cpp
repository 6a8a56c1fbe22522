#include "tables/write/scalar_text.hpp"

#include <brine/internal/float_text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "tables/arrow/decimal.hpp"
#include "tables/arrow/zones.hpp"

namespace brine::tables::detail {
namespace {

char* write_text(char* out, std::string_view text) noexcept { return std::copy_n(text.data(), text.size(), out); }

using brine::detail::write_integer;
using brine::detail::digits::write_padded;

/// A number below 10^8 in groups of two digits. It writes up to 8 bytes past its end.
class DigitPairs {
 public:
  explicit DigitPairs(std::uint64_t number) noexcept
      : digits_(brine::detail::digits::spread(number) | brine::detail::digits::zeros) {}

  char* write(char* out, unsigned first_pair, unsigned count = 1) const noexcept {
    brine::detail::store_little(out, digits_ >> (16 * first_pair));
    return out + 2 * count;
  }

 private:
  std::uint64_t digits_;
};

char* write_nanoseconds(char* out, std::uint64_t nanoseconds) noexcept {
  return write_padded(write_padded(out, nanoseconds / 1000, 6), nanoseconds % 1000, 3);
}

char* write_date(char* out, std::int64_t days) {
  // The calendar repeats every 400 years, which brings any day within reach of std::chrono.
  const auto [cycles, day] = divide_down(days, 146'097);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  const std::int64_t year = static_cast<int>(date.year()) + 400 * cycles;
  const bool is_usual = year >= 0 && year <= 9999;
  const DigitPairs pairs((is_usual ? year : 0) * 10'000 + unsigned{date.month()} * 100 + unsigned{date.day()});
  out = is_usual ? pairs.write(out, 0, 2) : fmt::format_to(out, "{:+05}", year);
  *out++ = '-';
  out = pairs.write(out, 2);
  *out++ = '-';
  return pairs.write(out, 3);
}

char* write_clock(char* out, std::int64_t second_of_day, std::int64_t nanoseconds) noexcept {
  const auto seconds = static_cast<std::uint32_t>(second_of_day);
  const DigitPairs pairs(seconds / 3600 * 10'000 + seconds / 60 % 60 * 100 + seconds % 60);
  out = pairs.write(out, 1);
  *out++ = ':';
  out = pairs.write(out, 2);
  *out++ = ':';
  out = pairs.write(out, 3);
  if (nanoseconds == 0) return out;
  *out++ = '.';
  return nanoseconds % 1000 == 0 ? write_padded(out, nanoseconds / 1000, 6) : write_nanoseconds(out, nanoseconds);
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

char* write_timestamp(char* out, const Array& array, std::size_t row, char separator) {
  const Type& type = *array.type;
  const auto [seconds, nanoseconds] = split_seconds(array.integer(row), type.unit);
  const std::int64_t offset = printed_offset(array, seconds);
  const auto [day, utc_second] = divide_down(seconds, seconds_per_day);
  const auto [shift, second] = divide_down(utc_second + offset, seconds_per_day);
  out = write_date(out, day + shift);
  *out++ = separator;
  out = write_clock(out, second, nanoseconds);
  if (type.zone.empty()) return out;
  *out++ = offset < 0 ? '-' : '+';
  return write_clock(out, std::abs(offset), 0) - 3;  // without the seconds
}

char* write_seconds(char* out, std::int64_t count, TimeUnit unit) noexcept {
  const std::uint64_t size = count < 0 ? 0 - static_cast<std::uint64_t>(count) : count;
  const auto per_second = static_cast<std::uint64_t>(units_per_second(unit));
  if (count < 0) *out++ = '-';
  out = write_integer(out, size / per_second);
  *out++ = '.';
  out = write_nanoseconds(out, size % per_second * (1'000'000'000 / per_second));
  while (out[-1] == '0' && out[-2] != '.') --out;
  return out;
}

char* write_double(char* out, const Array& array, std::size_t row, char /*separator*/) noexcept {
  return brine::detail::write_float(out, load_at<double>(array.values, row));
}

char* write_signed(char* out, const Array& array, std::size_t row, char /*separator*/) noexcept {
  return write_integer(out, array.integer(row));
}

char* write_other_scalar(char* out, const Array& array, std::size_t row, char /*separator*/) {
  const Type& type = *array.type;
  if (is_float(type)) return brine::detail::write_float(out, array.floating(row), value_size(type));
  switch (type.id) {
    case TypeId::boolean: return write_text(out, bit_at(array.values.data(), row) ? "true" : "false");
    case TypeId::decimal: return write_text(out, decimal_text(bytes_of(array.chars(row)), type.scale));
    case TypeId::date: return write_date(out, days_at(array, row));
    case TypeId::time: {
      const auto [seconds, nanoseconds] = split_seconds(array.integer(row), type.unit);
      return write_clock(out, seconds, nanoseconds);
    }
    case TypeId::duration: return write_seconds(out, array.integer(row), type.unit);
    default: return write_integer(out, load_at<std::uint64_t>(array.values, row));
  }
}

template <auto Write>
void write_each(std::span<ScalarText> texts, const Array& array, std::size_t row, char separator) {
  for (ScalarText& text : texts) {
    const char* const end = array.is_null(row) ? text.letters : Write(text.letters, array, row, separator);
    text.size = static_cast<std::uint8_t>(end - text.letters);
    ++row;
  }
}

}  // namespace

ScalarWriter scalar_writer(const Type& type) noexcept {
  switch (type.id) {
    case TypeId::number:
      if (type.stored == DType::float64) return write_each<write_double>;
      if (is_integer(type) && type.stored != DType::uint64) return write_each<write_signed>;
      [[fallthrough]];
    case TypeId::boolean:
    case TypeId::decimal:
    case TypeId::date:
    case TypeId::time:
    case TypeId::duration: return write_each<write_other_scalar>;
    case TypeId::timestamp: return write_each<write_timestamp>;
    default: return nullptr;
  }
}

std::string scalar_text(const Array& array, std::size_t row, char separator) {
  ScalarText text;
  scalar_writer (*array.type)({&text, 1}, array, row, separator);
  return {text.letters, text.size};
}

std::string timedelta_text(std::int64_t count, TimeUnit unit) {
  const auto [seconds, nanoseconds] = split_seconds(count, unit);
  const auto [days, second] = divide_down(seconds, seconds_per_day);
  char clock[Output::most_room];
  return fmt::format("{} days {}{}", days, days < 0 ? "+" : "",
                     std::string(clock, write_clock(clock, second, nanoseconds)));
}

}  // namespace brine::tables::detail
