#include <brine/internal/periods.hpp>
#include <brine/internal/words.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <span>

namespace brine::detail {
namespace {

enum class Anchor { none, month, weekday };

struct PeriodSpan {
  std::string_view name;
  std::string_view older_names;
  std::string_view offset_class;
  Anchor anchor = Anchor::none;
  std::string_view anchor_attribute{};
  std::int64_t per_day = 0;  ///< For spans of a day or less.
};

constexpr PeriodSpan period_spans[]{
    {"Y", "A YE", "YearEnd", Anchor::month, "month"},
    {"Q", "QE", "QuarterEnd", Anchor::month, "startingMonth"},
    {"M", "ME", "MonthEnd"},
    {"W", "", "Week", Anchor::weekday, "weekday"},
    {"B", "", "BusinessDay"},
    {"D", "", "Day", Anchor::none, "", 1},
    {"h", "H", "Hour", Anchor::none, "", 24},
    {"min", "T", "Minute", Anchor::none, "", 1440},
    {"s", "S", "Second", Anchor::none, "", 86'400},
    {"ms", "L", "Milli", Anchor::none, "", 86'400'000},
    {"us", "U", "Micro", Anchor::none, "", 86'400'000'000},
    {"ns", "N", "Nano", Anchor::none, "", 86'400'000'000'000},
};

std::span<const std::string_view> anchor_names(Anchor anchor) noexcept {
  static constexpr std::array<std::string_view, 12> months{"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                                           "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};
  static constexpr std::array<std::string_view, 7> weekdays{"MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"};
  if (anchor == Anchor::month) return months;
  return anchor == Anchor::weekday ? weekdays : std::span<const std::string_view>();
}

struct Frequency {
  const PeriodSpan* span;
  std::int64_t multiple;
  std::int64_t anchor;  ///< The last month or weekday of a period, from 0.
};

std::optional<Frequency> parse_frequency(std::string_view text) {
  if (text.size() > 40) return std::nullopt;
  if (text.starts_with("period[") && text.ends_with(']')) text = text.substr(7, text.size() - 8);
  std::int64_t multiple = 1;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), multiple).ptr - text.data());
  const std::string_view name = text.substr(0, text.find('-'));
  for (const PeriodSpan& span : period_spans) {
    if (name != span.name && !is_one_of(name, span.older_names)) continue;
    const auto anchors = anchor_names(span.anchor);
    if (name == text) return Frequency{&span, multiple, std::ssize(anchors) - 1};
    const auto anchor = std::ranges::find(anchors, text.substr(name.size() + 1));
    if (anchor != anchors.end()) return Frequency{&span, multiple, anchor - anchors.begin()};
  }
  return std::nullopt;
}

/// Since pandas 1.1 an offset is a call with (n, normalize, anchor). Before, it had these as attributes.
std::optional<Frequency> frequency_of_offset(Object offset) {
  const std::optional<Global> type = offset.type();
  const auto part = [&](std::size_t index, std::string_view name) -> std::optional<std::int64_t> {
    if (index < offset.args().size()) return offset.args()[index].get_if<std::int64_t>();
    const std::optional<Dict> attributes = offset.state().value_or(Value()).get_if<Dict>();
    return attributes ? attributes->find(name).value_or(Value()).get_if<std::int64_t>() : std::nullopt;
  };
  for (const PeriodSpan& span : period_spans) {
    if (!type || !type->module().starts_with("pandas") || type->name() != span.offset_class) continue;
    const auto multiple = part(0, "n");
    if (!multiple) break;
    if (span.anchor == Anchor::none) return Frequency{&span, *multiple, -1};
    const std::int64_t first = span.anchor == Anchor::month ? 1 : 0;
    const auto anchor = part(2, span.anchor_attribute);
    if (anchor && *anchor >= first && *anchor < first + std::ssize(anchor_names(span.anchor))) {
      return Frequency{&span, *multiple, *anchor - first};
    }
  }
  return std::nullopt;
}

std::int64_t floor_quotient(std::int64_t number, std::int64_t divisor) noexcept {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

std::int64_t floor_remainder(std::int64_t number, std::int64_t divisor) noexcept {
  return number % divisor + (number % divisor < 0 ? divisor : 0);
}

std::string period_day(std::int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(floor_remainder(days, 146'097)))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()) + 400 * floor_quotient(days, 146'097),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string period_within_day(std::int64_t ordinal, std::int64_t per_day) {
  std::string text = period_day(floor_quotient(ordinal, per_day));
  if (per_day == 1) return text;
  const std::int64_t nanoseconds = floor_remainder(ordinal, per_day) * (86'400'000'000'000 / per_day);
  const std::int64_t seconds = nanoseconds / 1'000'000'000;
  text += fmt::format(" {:02}:{:02}", seconds / 3600, seconds / 60 % 60);
  if (per_day >= 86'400) text += fmt::format(":{:02}", seconds % 60);
  if (per_day > 86'400)
    text += fmt::format(".{:09}", nanoseconds % 1'000'000'000).substr(0, std::to_string(per_day / 86'400).size());
  return text;
}

}  // namespace

std::optional<std::string> period_frequency(Value frequency) {
  std::optional<Frequency> found;
  if (const auto name = frequency.get_if<Str>()) found = parse_frequency(name->view());
  if (const auto offset = frequency.get_if<Object>()) found = frequency_of_offset(*offset);
  if (!found || found->multiple < 1) return std::nullopt;
  const std::string text =
      fmt::format("{}{}", found->multiple == 1 ? "" : std::to_string(found->multiple), found->span->name);
  return found->anchor < 0 ? text : fmt::format("{}-{}", text, anchor_names(found->span->anchor)[found->anchor]);
}

std::optional<std::string> period_text(std::int64_t ordinal, std::string_view frequency) {
  const std::optional<Frequency> parsed = parse_frequency(frequency);
  if (!parsed) return std::nullopt;
  const PeriodSpan& span = *parsed->span;
  if (span.per_day != 0) return period_within_day(ordinal, span.per_day);
  if (ordinal < INT32_MIN || ordinal > INT32_MAX) return std::nullopt;
  if (span.name == "Y") return std::to_string(1970 + ordinal);
  if (span.name == "Q") return fmt::format("{}Q{}", 1970 + floor_quotient(ordinal, 4), floor_remainder(ordinal, 4) + 1);
  if (span.name == "M")
    return fmt::format("{}-{:02}", 1970 + floor_quotient(ordinal, 12), floor_remainder(ordinal, 12) + 1);
  // 1970 began on a Thursday, three days after a Monday.
  if (span.name == "B") return period_day(7 * floor_quotient(ordinal + 3, 5) + floor_remainder(ordinal + 3, 5) - 3);
  const std::int64_t last_day = 7 * ordinal - 4 + (parsed->anchor + 1) % 7;
  return period_day(last_day - 6) + '/' + period_day(last_day);
}

}  // namespace brine::detail
