// dateutil's zones that change their offset. A `tzfile` holds its whole table of changes, so it needs no database.

#include "python/zone_rules.hpp"
#include "types/types.hpp"

#include <brine/internal/fail.hpp>

#include <algorithm>

namespace brine::types {
namespace {

using python::Moment;
using python::TimeZone;

std::chrono::seconds utc_offset(std::int64_t seconds) {
  if (seconds <= -86'400 || seconds >= 86'400)
    detail::fail(ErrorCode::malformed, "this zone's offset is a day or more");
  return std::chrono::seconds(seconds);
}

/// "Europe/Paris" from the path of a file in a time zone database; nothing from one such as /etc/localtime.
std::string key_in(std::string_view path) {
  constexpr std::string_view database = "zoneinfo/";
  constexpr std::size_t longest_path = 4096;
  if (path.size() > longest_path) return {};
  if (const std::size_t start = path.rfind(database); start != path.npos)
    return std::string(path.substr(start + database.size()));
  return path.find_first_of("\\<:") != path.npos || path.starts_with('/') || path.starts_with('.') ? ""
                                                                                                   : std::string(path);
}

/// The entry that `tzfile.utcoffset` uses.
Value period_at(Object zone, Moment moment) {
  const auto changes = zone.attr(moment.clock == Moment::Clock::utc ? "_trans_list_utc" : "_trans_list").as<Tuple>();
  const auto count = static_cast<std::ptrdiff_t>(changes.size());
  const auto period = [&](std::ptrdiff_t index) {
    if (index + 1 >= count) return zone.attr("_ttinfo_std");
    return index < 0 ? zone.attr("_ttinfo_before") : zone.attr("_trans_idx").as<Tuple>()[index];
  };
  const auto offset = [&](std::ptrdiff_t index) { return utc_offset(period(index).attr("offset").as<std::int64_t>()); };
  const auto has_passed = [&](Value change) { return change.as<std::int64_t>() <= moment.seconds; };
  const std::ptrdiff_t last = std::ranges::partition_point(changes, has_passed) - changes.begin() - 1;
  if (moment.clock != Moment::Clock::local || last <= 0) return period(last);
  const bool is_repeated =
      moment.seconds - (offset(last - 1) - offset(last)).count() < changes[last].as<std::int64_t>();
  return period(is_repeated ? last - 1 : last);
}

TimeZone file_zone_at(Object zone, std::optional<Moment> moment, Conversion& conversion) {
  conversion.work().spend(1 + Value(zone).earlier_states().size(), detail::price::zone_lookup);
  TimeZone known{.key = key_in(zone.attr("_filename").as<std::string_view>())};
  // Before version 2.6 the table meant something else.
  if (!moment || !zone.find_attr("_trans_list_utc")) return known;
  const Value period = period_at(zone, *moment);
  known.offset = utc_offset(period.attr("offset").as<std::int64_t>());
  known.name = conversion.read<std::string>(period.attr("abbr"));
  return known;
}

/// Older versions save a zone from the database that dateutil brings along by its key alone.
TimeZone bundled_zone_at(Object zone, std::optional<Moment> /*moment*/, Conversion& conversion) {
  return {.key = conversion.read<std::string>(zone.args()[0])};
}

/// `tzlocal`, `tzrange` and `tzstr` have a known offset if they have no summer time.
TimeZone ruled_zone_at(Object zone, std::optional<Moment> /*moment*/, Conversion& conversion) {
  conversion.work().spend(1 + Value(zone).earlier_states().size(), detail::price::built_reading);
  if (zone.find_attr("hasdst").value_or(zone.find_attr("_hasdst").value_or(true)) != false) return {};
  return {.offset = utc_offset(conversion.read<std::chrono::seconds>(zone.attr("_std_offset")).count())};
}

KnownType zone_row(std::vector<Spelling> spellings, python::ZoneRules rules) {
  const auto build = [rules](Object zone, Builder& builder) -> std::optional<Reading> {
    Conversion conversion(builder);
    const std::string text = python::to_string(rules.zone_at(zone, std::nullopt, conversion));
    return text.empty() ? std::nullopt : std::optional(Reading{Role::text, builder.str(text)});
  };
  return {.spellings = std::move(spellings), .role = Role::text, .build = build, .tag = rules};
}

}  // namespace

void add_dateutil(Registry& types) {
  types.add_type(zone_row({{"dateutil.tz dateutil.tz.tz dateutil.zoneinfo", "tzfile"}}, {file_zone_at}));
  types.add_type(zone_row({{"dateutil.zoneinfo", "gettz"}}, {bundled_zone_at}));
  types.add_type(zone_row({{"dateutil.tz.tz", "tzlocal tzrange tzstr"}}, {ruled_zone_at}));
  types.add_type({.spellings = {{"dateutil.tz dateutil.tz.tz", "_ttinfo"},
                                {"dateutil.relativedelta", "relativedelta"},
                                {"dateutil._common", "weekday"}}});
}

}  // namespace brine::types
