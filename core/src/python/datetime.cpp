// datetime.date, time, datetime and timedelta. Zones are in timezone.cpp.

#include "python/datetime.hpp"

#include "python/payload.hpp"
#include "python/zone_rules.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/float_text.hpp>

namespace brine {
namespace python {
namespace {

constexpr std::size_t date_bytes = 4;
constexpr std::size_t time_bytes = 6;
constexpr unsigned fold_bit = 0x80;

/// The numbers in the bytes that stand for a date or a time.
std::array<unsigned, date_bytes + time_bytes> packed_fields(const Payload& payload, std::size_t size) {
  const auto bytes = payload.argument<ByteSpan>(0);
  if (bytes.size() != size) payload.fail(fmt::format("it has {} bytes instead of {}", bytes.size(), size));
  std::array<unsigned, date_bytes + time_bytes> fields{};
  for (std::size_t i = 0; i < size; ++i) fields[i] = std::to_integer<unsigned>(bytes[i]);
  return fields;
}

bool is_python_date(Date date) { return date.ok() && int{date.year()} >= 1 && int{date.year()} <= 9999; }

Date unpack_date(const Payload& payload, std::span<const unsigned> fields) {
  const unsigned year = fields[0] << 8U | fields[1];
  const Date date{std::chrono::year(static_cast<int>(year)), std::chrono::month(fields[2]),
                  std::chrono::day(fields[3])};
  if (!is_python_date(date)) payload.fail(fmt::format("there is no day {:04}-{:02}-{:02}", year, fields[2], fields[3]));
  return date;
}

Time unpack_time(const Payload& payload, std::span<const unsigned> fields, bool fold, std::optional<Date> date,
                 Conversion& conversion) {
  const unsigned micros = fields[3] << 16U | fields[4] << 8U | fields[5];
  if (fields[0] > 23 || fields[1] > 59 || fields[2] > 59 || micros > 999'999) {
    payload.fail(fmt::format("there is no time {:02}:{:02}:{:02}.{:06}", fields[0], fields[1], fields[2], micros));
  }
  Time time{std::chrono::seconds(fields[0] * 3600 + fields[1] * 60 + fields[2]) + std::chrono::microseconds(micros),
            fold};
  const Value zone = payload[1];
  if (zone.kind() == Kind::object || zone.kind() == Kind::global || zone.kind() == Kind::persistent) {
    std::optional<Moment> moment;
    if (date) {
      const auto local = std::chrono::floor<std::chrono::seconds>(DateTime{*date, time}.local());
      moment = {local.time_since_epoch().count(), fold ? Moment::Clock::local_again : Moment::Clock::local};
    }
    time.zone = zone_at(zone, moment, conversion);
  } else if (!zone.is_none()) {
    payload.fail("its zone is " + detail::describe(zone));
  }
  return time;
}

std::string pack_date(Date date) {
  if (!is_python_date(date)) detail::fail(ErrorCode::out_of_range, "Python has no day {}", to_string(date));
  const int year = int{date.year()};
  return {static_cast<char>(year >> 8), static_cast<char>(year), static_cast<char>(unsigned{date.month()}),
          static_cast<char>(unsigned{date.day()})};
}

std::string pack_time(const Time& time) {
  if (time.since_midnight.count() < 0 || time.since_midnight >= std::chrono::days(1)) {
    detail::fail(ErrorCode::out_of_range, "{} microseconds is no time of day", time.since_midnight.count());
  }
  const std::chrono::hh_mm_ss clock(time.since_midnight);
  const std::int64_t micros = clock.subseconds().count();
  return {static_cast<char>(clock.hours().count()),
          static_cast<char>(clock.minutes().count()),
          static_cast<char>(clock.seconds().count()),
          static_cast<char>(micros >> 16),
          static_cast<char>(micros >> 8),
          static_cast<char>(micros)};
}

/// The fold is a spare bit of the byte at `fold_at`.
Value make_with_zone(Builder& builder, std::string_view name, std::string packed, std::size_t fold_at,
                     const Time& time) {
  if (time.fold) packed[fold_at] = static_cast<char>(static_cast<unsigned char>(packed[fold_at]) | fold_bit);
  std::vector<Value> args{builder.bytes(bytes_of(packed))};
  if (time.zone) args.push_back(builder.make(*time.zone));
  return make_call(builder, "datetime", name, args);
}

char* write_field(char* out, std::uint64_t number, unsigned width, char after) {
  out = detail::digits::write_padded(out, number, width);
  *out = after;
  return out + 1;
}

bool take_fold(unsigned& field) { return (std::exchange(field, field & ~fold_bit) & fold_bit) != 0; }

}  // namespace

Microseconds total_of(TimeDelta delta) noexcept {
  return (Microseconds{delta.days} * 86'400 + delta.seconds) * 1'000'000 + delta.microseconds;
}

TimeDelta timedelta_of(Microseconds total) {
  Microseconds days = total / microseconds_per_day;
  if (total % microseconds_per_day < 0) --days;
  if (days < -999'999'999 || days > 999'999'999) {
    detail::fail(ErrorCode::out_of_range, "a timedelta holds less than a billion days");
  }
  const auto rest = static_cast<std::int64_t>(total - days * microseconds_per_day);
  return {static_cast<std::int32_t>(days), static_cast<std::int32_t>(rest / 1'000'000),
          static_cast<std::int32_t>(rest % 1'000'000)};
}

DateTime datetime_since_1970(Microseconds total) {
  constexpr std::int32_t first_day = -719'162;  // 0001-01-01
  constexpr std::int32_t last_day = 2'932'896;  // 9999-12-31
  const auto [days, seconds, microseconds] = timedelta_of(total);
  if (days < first_day || days > last_day) detail::fail(ErrorCode::out_of_range, "Python's years are 1 to 9999");
  return {std::chrono::sys_days(std::chrono::days(days)),
          {std::chrono::seconds(seconds) + std::chrono::microseconds(microseconds)}};
}

std::chrono::local_time<std::chrono::microseconds> DateTime::local() const noexcept {
  return std::chrono::local_days(date) + time.since_midnight;
}

std::chrono::sys_time<std::chrono::microseconds> DateTime::utc() const {
  if (!time.zone || !time.zone->offset) {
    detail::fail(ErrorCode::unsupported, "the instant of {} is not known: {}; read its local time instead",
                 to_string(*this), time.zone ? "the pickle does not hold its zone's offset" : "it has no time zone");
  }
  return std::chrono::sys_days(date) + time.since_midnight - *time.zone->offset;
}

std::string to_string(const Date& date) {
  if (!is_python_date(date)) {
    return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  }
  char text[detail::float_text_room];
  char* end = write_field(text, int{date.year()}, 4, '-');
  end = write_field(end, unsigned{date.month()}, 2, '-');
  return {text, detail::digits::write_padded(end, unsigned{date.day()}, 2)};
}

std::string clock_text(std::chrono::microseconds length) {
  const std::chrono::hh_mm_ss clock(length);
  const std::int64_t hours = clock.hours().count();
  char text[detail::float_text_room] = "0";
  char* end = detail::write_integer(hours < 10 ? text + 1 : text, hours);
  *end++ = ':';
  end = write_field(end, clock.minutes().count(), 2, ':');
  end = write_field(end, clock.seconds().count(), 2, '.');
  const std::int64_t micros = clock.subseconds().count();
  return {text, micros != 0 ? detail::digits::write_padded(end, micros, 6) : end - 1};
}

std::string to_string(const Time& time) {
  std::string text = clock_text(time.since_midnight);
  if (time.zone && time.zone->offset) text += to_string(TimeZone{.offset = time.zone->offset});
  if (time.zone && !time.zone->key.empty()) text += '[' + time.zone->key + ']';
  return text;
}

std::string to_string(const DateTime& datetime) { return to_string(datetime.date) + 'T' + to_string(datetime.time); }

}  // namespace python

python::Date detail::StandardConverter<python::Date>::from(Value value) {
  const python::Payload payload(value, python::Type::date, 1, 1);
  return python::unpack_date(payload, python::packed_fields(payload, python::date_bytes));
}

Value detail::StandardConverter<python::Date>::make(Builder& builder, python::Date date) {
  return python::make_call(builder, "datetime", "date", {builder.bytes(bytes_of(python::pack_date(date)))});
}

python::Time Converter<python::Time>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::time, 1, 2);
  auto fields = python::packed_fields(payload, python::time_bytes);
  const bool fold = python::take_fold(fields[0]);
  return python::unpack_time(payload, fields, fold, std::nullopt, conversion);
}

Value Converter<python::Time>::make(Builder& builder, const python::Time& view) {
  return python::make_with_zone(builder, "time", python::pack_time(view), 0, view);
}

python::DateTime Converter<python::DateTime>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::datetime, 1, 2);
  auto fields = python::packed_fields(payload, python::date_bytes + python::time_bytes);
  const bool fold = python::take_fold(fields[2]);
  const python::Date date = python::unpack_date(payload, fields);
  return {date, python::unpack_time(payload, std::span(fields).subspan(python::date_bytes), fold, date, conversion)};
}

Value Converter<python::DateTime>::make(Builder& builder, const python::DateTime& view) {
  return python::make_with_zone(builder, "datetime", python::pack_date(view.date) + python::pack_time(view.time), 2,
                                view.time);
}

python::TimeDelta Converter<python::TimeDelta>::from(Value value, Conversion& /*conversion*/) {
  const python::Payload payload(value, python::Type::timedelta, 0, 3);
  const auto part = [&](std::size_t index) -> python::Microseconds {
    return index < payload.size() ? payload.argument<std::int64_t>(index) : 0;
  };
  return python::timedelta_of(part(0) * python::microseconds_per_day + part(1) * 1'000'000 + part(2));
}

Value Converter<python::TimeDelta>::make(Builder& builder, const python::TimeDelta& view) {
  const auto [days, seconds, microseconds] = python::timedelta_of(python::total_of(view));
  return python::make_call(builder, "datetime", "timedelta", {days, seconds, microseconds});
}

}  // namespace brine
