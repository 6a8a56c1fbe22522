// Dates and times as a count of std::chrono's ticks, exactly.

#include "python/datetime.hpp"
#include "python/payload.hpp"

#include <brine/reading.hpp>

#include <cmath>
#include <numeric>

namespace brine::detail {
namespace {

using python::Microseconds;

/// A tick in units of which a second has so many, as a fraction in its lowest terms.
std::pair<Microseconds, Microseconds> tick_length(Tick tick, std::intmax_t per_second) {
  const std::intmax_t common = std::gcd(per_second, tick.den);
  return {Microseconds{tick.num} * (per_second / common), tick.den / common};
}

Microseconds checked_product(Microseconds a, Microseconds b) {
  if (std::abs(static_cast<double>(a) * static_cast<double>(b)) > 1e37) {
    fail(ErrorCode::out_of_range, "the time is too long for the other type");
  }
  return a * b;
}

void require_naive(const python::Time& time) {
  if (!time.zone) return;
  fail(ErrorCode::wrong_type, "expected a time with no zone, found {}; python::DateTime and python::Time keep the zone",
       python::to_string(time));
}

Microseconds read_microseconds(Value value, TimeKind kind) {
  switch (kind) {
    case TimeKind::duration: return python::total_of(value.as<python::TimeDelta>());
    case TimeKind::utc: return value.as<python::DateTime>().utc().time_since_epoch().count();
    case TimeKind::local: {
      const auto datetime = value.as<python::DateTime>();
      require_naive(datetime.time);
      return datetime.local().time_since_epoch().count();
    }
    case TimeKind::date:
      return Microseconds{std::chrono::sys_days(value.as<python::Date>()).time_since_epoch().count()} *
             python::microseconds_per_day;
    case TimeKind::time_of_day: break;
  }
  const auto time = value.as<python::Time>();
  require_naive(time);
  return time.since_midnight.count();
}

Microseconds microseconds_in(Value ticks, Tick tick) {
  const auto [num, den] = tick_length(tick, 1'000'000);
  if (const std::optional<double> count = ticks.get_if<double>()) {
    const long double total = std::nearbyint(*count * static_cast<long double>(num) / static_cast<long double>(den));
    if (!(std::abs(total) < 1e30L)) fail(ErrorCode::out_of_range, "Python has no time of {} ticks", *count);
    return static_cast<Microseconds>(total);
  }
  const Microseconds count =
      ticks.kind() == Kind::integer ? Microseconds{ticks.as<std::int64_t>()} : Microseconds{ticks.as<std::uint64_t>()};
  const Microseconds scaled = checked_product(count, num);
  if (scaled % den != 0) {
    fail(ErrorCode::out_of_range, "Python keeps whole microseconds; round with std::chrono::floor first");
  }
  return scaled / den;
}

}  // namespace

Value read_ticks(Value value, TimeKind kind, Tick tick, bool allows_fraction) {
  const Reading time = reading_as(value, Role::time).value_or(Reading{.content = value});
  const auto nanoseconds = read_microseconds(time.content, kind) * 1000 + time.nanoseconds;
  const auto [num, den] = tick_length(tick, 1'000'000'000);
  const auto scaled = checked_product(nanoseconds, den);
  if (allows_fraction) return static_cast<double>(static_cast<long double>(scaled) / static_cast<long double>(num));
  if (scaled % num != 0) {
    fail(ErrorCode::out_of_range, "the time is no whole number of ticks of {}/{} s; use a finer or a floating duration",
         tick.num, tick.den);
  }
  const Microseconds count = scaled / num;
  if (count < INT64_MIN || count > INT64_MAX) {
    fail(ErrorCode::out_of_range, "the time is too long to count in ticks of {}/{} s", tick.num, tick.den);
  }
  return static_cast<std::int64_t>(count);
}

Value make_from_ticks(Builder& builder, TimeKind kind, Tick tick, Value ticks) {
  const Microseconds total = microseconds_in(ticks, tick);
  if (kind == TimeKind::duration) return builder.make(python::timedelta_of(total));
  if (kind == TimeKind::time_of_day) {
    if (total < 0 || total >= python::microseconds_per_day) {
      fail(ErrorCode::out_of_range, "a time of day lies between 0 and 24 hours");
    }
    return builder.make(python::datetime_since_1970(total).time);
  }
  python::DateTime datetime = python::datetime_since_1970(total);
  if (kind == TimeKind::date) return builder.make(datetime.date);
  if (kind == TimeKind::utc) datetime.time.zone = python::TimeZone{.offset = std::chrono::microseconds(0)};
  return builder.make(datetime);
}

}  // namespace brine::detail
