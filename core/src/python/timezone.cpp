// The tzinfo classes of datetime, zoneinfo, pytz and dateutil.

#include "python/datetime.hpp"
#include "python/payload.hpp"
#include "python/zone_rules.hpp"

#include <brine/internal/describe.hpp>
#include <brine/known_type.hpp>

namespace brine {
namespace python {
namespace {

bool is_utc_offset(Microseconds offset) { return offset > -microseconds_per_day && offset < microseconds_per_day; }

std::chrono::microseconds checked_offset(const Payload& payload, Microseconds offset) {
  if (!is_utc_offset(offset)) payload.fail("its offset is a day or more");
  return std::chrono::microseconds(static_cast<std::int64_t>(offset));
}

std::chrono::microseconds offset_in(const Payload& payload, Value delta, Conversion& conversion) {
  if (type_of(delta) != Type::timedelta) payload.fail("its offset is " + detail::describe(delta));
  return checked_offset(payload, total_of(Converter<TimeDelta>::from(delta, conversion)));
}

std::string text_in(const Payload& payload, Value text, Conversion& conversion) {
  const auto view = payload.read<std::string_view>(text);
  conversion.spend(view.size());
  return std::string(view);
}

}  // namespace

TimeZone zone_at(Value zone, std::optional<Moment> moment, Conversion& conversion) {
  if (type_of(zone) == Type::timezone) return Converter<TimeZone>::from(zone, conversion);
  const auto* rules = tag_of<ZoneRules>(zone);
  try {
    return rules != nullptr ? rules->zone_at(zone.as<Object>(), moment, conversion) : TimeZone{};
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    conversion.work().spend(detail::price::exception);
    return {};  // the clock time is still good
  }
}

std::string to_string(const TimeZone& zone) {
  if (!zone.key.empty() || !zone.offset) return zone.key;
  std::string text = clock_text(*zone.offset);
  if (*zone.offset % std::chrono::minutes(1) == std::chrono::microseconds(0)) text.resize(text.size() - 3);
  return (zone.offset->count() < 0 ? '-' : '+') + text;
}

}  // namespace python

python::TimeZone Converter<python::TimeZone>::from(Value value, Conversion& conversion) {
  using namespace python;
  if (const auto* rules = tag_of<ZoneRules>(value)) return rules->zone_at(value.as<Object>(), std::nullopt, conversion);
  const Payload payload(value, Type::timezone, 0, 4);
  const std::string_view type = payload.object().type()->name();
  const auto name_in = [&](Value name) { return name.is_none() ? std::string() : text_in(payload, name, conversion); };
  const auto offset_at = [&](std::size_t index, std::chrono::microseconds unit) {
    return checked_offset(payload, Microseconds{payload.argument<std::int64_t>(index)} * unit.count());
  };
  constexpr std::chrono::microseconds zero{};

  if (type == "timezone") return {.offset = offset_in(payload, payload[0], conversion), .name = name_in(payload[1])};
  if (type == "FixedOffset") return {.offset = offset_at(0, std::chrono::minutes(1))};
  if (type == "tzutc" || type == "_UTC") return {.offset = zero, .name = "UTC"};
  if (type == "tzoffset") {
    return {.offset = offset_in(payload, payload.attribute("_offset", conversion), conversion),
            .name = name_in(payload.attribute("_name", conversion))};
  }
  TimeZone zone{.key = text_in(payload, payload[0], conversion)};
  if (type == "_p" && payload.size() > 1) {
    zone.offset = offset_at(1, std::chrono::seconds(1));
    zone.name = text_in(payload, payload[3], conversion);
  } else if (zone.key == "UTC" || zone.key == "Etc/UTC") {
    zone.offset = zero;
  }
  return zone;
}

Value Converter<python::TimeZone>::make(Builder& builder, const python::TimeZone& view) {
  if (!view.offset) {
    if (view.key.empty()) detail::fail(ErrorCode::invalid_argument, "a time zone needs an offset or a key");
    return python::make_call(builder, "zoneinfo", "ZoneInfo", {builder.str(view.key)});
  }
  if (!python::is_utc_offset(view.offset->count())) {
    detail::fail(ErrorCode::out_of_range, "a time zone's offset must be less than a day");
  }
  std::vector<Value> args{builder.make(python::timedelta_of(view.offset->count()))};
  if (!view.name.empty()) args.emplace_back(builder.str(view.name));
  return python::make_call(builder, "datetime", "timezone", args);
}

}  // namespace brine
