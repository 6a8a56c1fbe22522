#include "numpy/times.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/fail.hpp>
#include <brine/times.hpp>

#include <chrono>

namespace brine::detail {
namespace {

struct UnitFacts {
  std::string_view name;
  std::string_view plural;
  std::int64_t nanoseconds = 0;  ///< If it has a fixed number of them.
  int clock_fields = 0;          ///< How many of hour, minute and second it shows.
  int decimals = 0;
};

constexpr UnitFacts unit_facts[] = {
    {"Y", "years"},
    {"M", "months"},
    {"W", "weeks", 604'800'000'000'000},
    {"D", "days", 86'400'000'000'000},
    {"h", "hours", 3'600'000'000'000, 1},
    {"m", "minutes", 60'000'000'000, 2},
    {"s", "seconds", 1'000'000'000, 3},
    {"ms", "milliseconds", 1'000'000, 3, 3},
    {"us", "microseconds", 1000, 3, 6},
    {"ns", "nanoseconds", 1, 3, 9},
    {"ps", "picoseconds", 0, 3, 12},
    {"fs", "femtoseconds", 0, 3, 15},
    {"as", "attoseconds", 0, 3, 18},
    {"generic", "generic time units"},
};

const UnitFacts& facts_of_unit(std::string_view name) {
  for (const UnitFacts& facts : unit_facts) {
    if (facts.name == name) return facts;
  }
  fail(ErrorCode::malformed, "the time unit '{}' is unknown", name.substr(0, 20));
}

std::int64_t scaled_time(std::int64_t count, std::int64_t factor, std::int64_t shift = 0) {
  std::int64_t result = 0;
  if (multiply_overflows(count, factor, result) || add_overflows(result, shift, result)) {
    fail(ErrorCode::out_of_range, "the time {} is too large to write out", count);
  }
  return result;
}

/// Python's `divmod`: it leaves the quotient in `count`, and returns the remainder.
std::int64_t take_remainder(std::int64_t& count, std::int64_t divisor) noexcept {
  const std::int64_t remainder = count % divisor;
  count = count / divisor - (remainder < 0 ? 1 : 0);
  return remainder < 0 ? remainder + divisor : remainder;
}

std::string calendar_text(std::int64_t days) {
  // std::chrono ends at the year 32767, but the calendar repeats every 400 years.
  std::int64_t cycles = days;
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{take_remainder(cycles, 146097)}}};
  return fmt::format("{:04}-{:02}-{:02}", cycles * 400 + static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

/// Takes the time of day off `count`, and leaves the days.
std::string take_clock_text(std::int64_t& count, const UnitFacts& unit) {
  std::string text;
  if (unit.decimals > 0) {
    std::int64_t per_second = 1;
    for (int i = 0; i < unit.decimals; ++i) per_second *= 10;
    text = fmt::format(".{:0{}}", take_remainder(count, per_second), unit.decimals);
  }
  for (int field = unit.clock_fields; field > 0; --field) {
    const bool is_hour = field == 1;
    text.insert(0, fmt::format("{}{:02}", is_hour ? 'T' : ':', take_remainder(count, is_hour ? 24 : 60)));
  }
  return text;
}

}  // namespace

numpy::TimeUnit time_unit_named(std::string_view name, std::int64_t multiple) {
  if (multiple < 1 || multiple > INT32_MAX)
    fail(ErrorCode::malformed, "a time unit cannot have the multiple {}", multiple);
  return {facts_of_unit(name).name, multiple};
}

std::string datetime64_text(std::int64_t count, numpy::TimeUnit unit) {
  if (count == numpy::nat) return "NaT";
  if (unit.name == "generic") fail(ErrorCode::malformed, "a datetime64 with no unit must be NaT");
  count = scaled_time(count, unit.multiple);
  if (unit.name == "Y") return fmt::format("{:04}", scaled_time(count, 1, 1970));
  if (unit.name == "M") {
    const std::int64_t month = take_remainder(count, 12) + 1;
    return fmt::format("{:04}-{:02}", count + 1970, month);
  }
  if (unit.name == "W") return calendar_text(scaled_time(count, 7));
  const std::string clock = take_clock_text(count, facts_of_unit(unit.name));
  return calendar_text(count) + clock;
}

std::string timedelta64_text(std::int64_t count, numpy::TimeUnit unit) {
  if (count == numpy::nat) return "NaT";
  return fmt::format("{} {}", scaled_time(count, unit.multiple), facts_of_unit(unit.name).plural);
}

}  // namespace brine::detail

std::optional<std::int64_t> brine::numpy::nanoseconds_in(TimeUnit unit) {
  std::int64_t length = 0;
  const bool overflows =
      detail::multiply_overflows(detail::facts_of_unit(unit.name).nanoseconds, unit.multiple, length);
  return overflows || length <= 0 ? std::nullopt : std::optional(length);
}
