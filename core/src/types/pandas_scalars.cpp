// pandas' Timestamp, Timedelta, NaT, NA, Period and Interval, from version 0.17 on.

#include "python/datetime.hpp"
#include "python/payload.hpp"
#include "python/zone_rules.hpp"
#include "types/types.hpp"

#include <brine/internal/periods.hpp>
#include <brine/internal/time_text.hpp>
#include <brine/internal/words.hpp>

namespace brine::types {
namespace {

using python::Microseconds;

struct Length {
  Microseconds whole;
  std::int32_t nanoseconds;
};

/// A count with its unit, which pandas 2 added as NumPy numbers them: 7 is seconds, and 10 nanoseconds.
Length length_in(Tuple args, std::size_t unit_at) {
  const auto unit = args.size() > unit_at ? args[unit_at].as<std::int64_t>() : 10;
  if (unit < 7 || unit > 10) detail::fail(ErrorCode::malformed, "pandas has no unit of time with the number {}", unit);
  Microseconds nanoseconds = args[0].as<std::int64_t>();
  for (std::int64_t finer = unit; finer < 10; ++finer) nanoseconds *= 1000;
  const auto rest = static_cast<std::int32_t>((nanoseconds % 1000 + 1000) % 1000);
  return {(nanoseconds - rest) / 1000, rest};
}

Reading build_timedelta(Object delta, Builder& builder) {
  const Length length = length_in(delta.args(), 1);
  return {.role = Role::time,
          .content = builder.make(python::timedelta_of(length.whole)),
          .nanoseconds = length.nanoseconds};
}

/// The count is in UTC. The content shows the local time if the offset is known, and keeps the zone's key either way.
Reading build_timestamp(Object stamp, Builder& builder) {
  const Tuple args = stamp.args();
  const Length since = length_in(args, 3);
  const Value given = args.size() > 2 ? args[2] : Value();
  Reading reading{.role = Role::time, .nanoseconds = since.nanoseconds};
  if (given.is_none()) {
    reading.content = builder.make(python::datetime_since_1970(since.whole));
    return reading;
  }

  Conversion conversion(builder);
  const auto utc = std::chrono::floor<std::chrono::seconds>(python::datetime_since_1970(since.whole).local());
  const python::TimeZone zone =
      python::zone_at(given, python::Moment{utc.time_since_epoch().count(), python::Moment::Clock::utc}, conversion);
  const std::chrono::microseconds offset = zone.offset.value_or(std::chrono::microseconds(0));
  // Of the zones that a datetime can hold, only pytz's says both an offset and a key.
  const Value tzinfo =
      zone.offset && !zone.key.empty()
          ? python::make_call(builder, "pytz", "_p",
                              {builder.str(zone.key), offset / std::chrono::seconds(1), 0, builder.str(zone.name)})
          : builder.make(python::TimeZone{.offset = offset, .name = zone.name});
  const Value packed = builder.make(python::datetime_since_1970(since.whole + offset.count())).as<Object>().args()[0];
  reading.content = python::make_call(builder, "datetime", "datetime", {packed, tzinfo});
  if (!zone.offset && !zone.key.empty()) reading.zone = builder.str(zone.key);
  reading.is_partial = !zone.offset && zone.key.empty();
  return reading;
}

std::string time_repr(Value time, Conversion& conversion, bool /*abridged*/) {
  const Reading reading = reading_of(time);
  if (reading.role != Role::time || reading.is_partial) detail::fail(ErrorCode::malformed, "this time cannot be read");
  std::optional<std::string> text = detail::time_text(reading, conversion, detail::Fold::if_ambiguous);
  if (!text) return fmt::format("Timedelta(seconds={})", detail::seconds_text(reading, conversion));
  text->at(text->find('T')) = ' ';
  return fmt::format("Timestamp('{}')", *text);
}

std::string frequency_of(Object period) {
  std::optional<std::string> frequency = detail::period_frequency(period.args()[1]);
  if (!frequency) detail::fail(ErrorCode::malformed, "no period has this frequency");
  return *std::move(frequency);
}

/// The text of a period says how long it is, unless it is a multiple, or its year ends in another month.
std::optional<Reading> build_period(Object period, Builder& builder) {
  builder.spend(detail::price::zone_lookup);
  const auto ordinal = period.args()[2].as<std::int64_t>();
  if (ordinal == INT64_MIN) return Reading{Role::missing};
  const std::string frequency = frequency_of(period);
  const std::optional<std::string> text = detail::period_text(ordinal, frequency);
  if (!text) return std::nullopt;
  const bool is_told = frequency.starts_with("W-") || detail::is_one_of(frequency, "Y-DEC Q-DEC M D h min s ms us ns");
  return Reading{.role = Role::text, .content = builder.str(*text), .is_partial = !is_told};
}

std::string period_repr(Value period, Conversion& conversion, bool /*abridged*/) {
  return fmt::format("Period('{}', '{}')", conversion.read<std::string>(period), frequency_of(period.as<Object>()));
}

Reading build_interval(Object interval, Builder& builder) {
  const Dict fields = builder.dict();
  for (std::size_t index = 0; const char* name : {"left", "right", "closed"}) {
    builder.set_item(fields, name, interval.args()[index++]);
  }
  return {Role::record, fields};
}

}  // namespace

void add_pandas_scalars(Registry& types) {
  const auto modules = [](std::string_view newest) {
    return fmt::format("pandas pandas.tslib pandas._libs.tslib pandas._libs.tslibs.{}", newest);
  };
  types.add_type({.spellings = {{modules("timestamps"), "Timestamp _unpickle_timestamp"}},
                  .role = Role::time,
                  .build = build_timestamp,
                  .repr = time_repr});
  types.add_type({.spellings = {{modules("timedeltas"), "Timedelta _timedelta_unpickle"}},
                  .role = Role::time,
                  .build = build_timedelta,
                  .repr = time_repr});
  types.add_type(
      {.spellings = {{modules("nattype"), "NaTType __nat_unpickle _nat_unpickle"}},
       .role = Role::missing,
       .read = [](Object /*nat*/) { return Reading{Role::missing}; },
       .repr = [](Value /*nat*/, Conversion& /*conversion*/, bool /*abridged*/) { return std::string("NaT"); }});
  types.add_type(
      {.spellings = {{"pandas pandas._libs.missing pandas.api.typing", "NA"}}, .constant = Reading{Role::missing}});
  types.add_type({.spellings = {{"pandas pandas._period pandas._libs.period pandas._libs.tslibs.period", "Period"}},
                  .role = Role::text,
                  .build = build_period,
                  .repr = period_repr});
  types.add_type({.spellings = {{"pandas pandas._libs.interval", "Interval"}},
                  .role = Role::record,
                  .build = build_interval,
                  .name = [](Object /*interval*/) { return std::string("Interval"); }});
}

}  // namespace brine::types
