#include "python/datetime.hpp"

#include <brine/internal/time_text.hpp>
#include <brine/times.hpp>

#include <fmt/core.h>

namespace brine::detail {
namespace {

std::optional<std::string> time_of_day_text(const python::Time& time, const Reading& reading, Fold fold) {
  if (time.zone && !time.zone->offset && time.zone->key.empty()) return std::nullopt;
  std::string text = python::clock_text(time.since_midnight);
  const std::size_t zone_start = text.size();
  if (reading.nanoseconds != 0) {
    text += fmt::format("{}{:03}", text.find('.') == text.npos ? ".000000" : "", reading.nanoseconds);
  }
  if (reading.zone) {
    text += fmt::format("Z[{}]", reading.zone->view());
  } else if (time.zone) {
    text += python::to_string(time).substr(zone_start);
  }
  if (time.fold && (fold == Fold::always || !time.zone || !time.zone->offset)) text += "[fold=1]";
  return text;
}

}  // namespace

std::optional<std::string> time_text(const Reading& time, Conversion& conversion, Fold fold) {
  const std::optional<python::Type> type = python::type_of(time.content);
  if (time.zone) conversion.work().spend(time.zone->view().size());
  if (type == python::Type::date) return python::to_string(conversion.read<python::Date>(time.content));
  if (type == python::Type::time) return time_of_day_text(conversion.read<python::Time>(time.content), time, fold);
  if (type != python::Type::datetime) return std::nullopt;
  const auto datetime = conversion.read<python::DateTime>(time.content);
  const std::optional<std::string> clock = time_of_day_text(datetime.time, time, fold);
  return clock ? std::optional(python::to_string(datetime.date) + 'T' + *clock) : std::nullopt;
}

std::string seconds_text(const Reading& length, Conversion& conversion) {
  constexpr std::int64_t per_second = 1'000'000'000;
  const python::Microseconds micros = python::total_of(conversion.read<python::TimeDelta>(length.content));
  const auto nanos = micros * 1000 + length.nanoseconds;
  const auto size = nanos < 0 ? -nanos : nanos;
  const auto fraction = static_cast<std::int64_t>(size % per_second);
  std::string whole = fmt::format("{}{}", nanos < 0 ? "-" : "", static_cast<std::int64_t>(size / per_second));
  if (fraction == 0) return whole;
  return fraction % 1000 == 0 ? fmt::format("{}.{:06}", whole, fraction / 1000)
                              : fmt::format("{}.{:09}", whole, fraction);
}

}  // namespace brine::detail

std::optional<std::string> brine::python::to_exact_string(const Time& time, std::int32_t nanoseconds) {
  return detail::time_of_day_text(time, {.role = Role::time, .nanoseconds = nanoseconds}, detail::Fold::if_ambiguous);
}
