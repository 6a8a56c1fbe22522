#pragma once

// Part of <brine/convert.hpp>: std::chrono.

#include <chrono>
#include <cstdint>
#include <ratio>

namespace brine::detail {

/// What a length of time counts: itself (a timedelta), the time since 1970 in UTC (an aware datetime) or on the wall
/// clock (a naive one), the days since 1970 (a date), or the time since midnight (a time).
enum class TimeKind { duration, utc, local, date, time_of_day };

/// A tick is `num / den` seconds.
struct Tick {
  std::intmax_t num;
  std::intmax_t den;
};

[[nodiscard]] Value read_ticks(Value value, TimeKind kind, Tick tick, bool allows_fraction);
[[nodiscard]] Value make_from_ticks(Builder& builder, TimeKind kind, Tick tick, Value ticks);

template <class Duration, TimeKind kind>
struct DurationConverter {
  using Count = typename Duration::rep;
  static constexpr Tick tick{Duration::period::num, Duration::period::den};

  static Duration from(Value value) {
    return Duration(read_ticks(value, kind, tick, std::floating_point<Count>).template as<Count>());
  }
  static Value make(Builder& builder, Duration duration) {
    return make_from_ticks(builder, kind, tick, builder.make(duration.count()));
  }
};

template <class Point, TimeKind kind>
struct TimePointConverter {
  using Duration = typename Point::duration;
  static constexpr bool counts_days = std::ratio_equal_v<typename Duration::period, std::chrono::days::period>;
  using Since = DurationConverter<Duration, counts_days ? TimeKind::date : kind>;

  static Point from(Value value) { return Point(Since::from(value)); }
  static Value make(Builder& builder, Point point) { return Since::make(builder, point.time_since_epoch()); }
};

template <class Count, class Period>
struct StandardConverter<std::chrono::duration<Count, Period>>
    : DurationConverter<std::chrono::duration<Count, Period>, TimeKind::duration> {};

template <class Duration>
struct StandardConverter<std::chrono::sys_time<Duration>>
    : TimePointConverter<std::chrono::sys_time<Duration>, TimeKind::utc> {};

template <class Duration>
struct StandardConverter<std::chrono::local_time<Duration>>
    : TimePointConverter<std::chrono::local_time<Duration>, TimeKind::local> {};

template <class Duration>
struct StandardConverter<std::chrono::hh_mm_ss<Duration>> {
  using Clock = std::chrono::hh_mm_ss<Duration>;
  using Since = DurationConverter<typename Clock::precision, TimeKind::time_of_day>;

  static Clock from(Value value) { return Clock(std::chrono::duration_cast<Duration>(Since::from(value))); }
  static Value make(Builder& builder, const Clock& clock) { return Since::make(builder, clock.to_duration()); }
};

template <>
struct StandardConverter<std::chrono::year_month_day> {
  static std::chrono::year_month_day from(Value value);
  static Value make(Builder& builder, std::chrono::year_month_day date);
};

}  // namespace brine::detail
