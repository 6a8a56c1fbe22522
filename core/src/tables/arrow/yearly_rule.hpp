#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace brine::tables::detail {

/// When a zone's clocks change in each year, as POSIX spells it: "CET-1CEST,M3.5.0,M10.5.0/3".
class YearlyRule {
 public:
  /// Throws if the text is no such rule.
  explicit YearlyRule(std::string_view text);

  /// Local time minus UTC, in seconds.
  [[nodiscard]] std::int64_t offset_at(std::int64_t instant) const noexcept;

  struct Change {
    unsigned month = 0;  ///< 0 if `day` counts the days of the year.
    unsigned week = 0;   ///< 5 is the last.
    unsigned day = 0;    ///< Of the week, from Sunday; or of the year, from 0.
    bool skips_leap_day = false;
    std::int64_t clock = 0;  ///< Seconds from that day's midnight, which may be negative or many days.
  };

 private:
  std::int64_t standard_ = 0;
  std::optional<std::int64_t> summer_;
  Change start_;
  Change end_;
};

}  // namespace brine::tables::detail
