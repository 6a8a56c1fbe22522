#pragma once

// The offsets of time zones. Those with names come from the machine's zoneinfo files (RFC 8536), as Python's do.

#include <brine/buffer.hpp>

#include <optional>
#include <vector>

#include "tables/arrow/array.hpp"
#include "tables/arrow/yearly_rule.hpp"

namespace brine::tables::detail {

/// Times are seconds since 1970, and offsets are local time minus UTC.
class ZoneRules {
 public:
  explicit ZoneRules(std::int64_t offset) : offsets_{offset} {}
  /// Throws if these are not the bytes of a zoneinfo file.
  explicit ZoneRules(ByteSpan file);

  [[nodiscard]] std::int64_t offset_at(std::int64_t instant) const noexcept;
  /// Where a change skips or repeats the time, `fold` chooses the offset after it, as in Python.
  [[nodiscard]] std::int64_t offset_by_wall_clock(std::int64_t time, bool fold) const noexcept;

 private:
  std::vector<std::int64_t> changes_;
  std::vector<std::int64_t> offsets_;  // before each change, and after the last
  std::optional<YearlyRule> later_;
};

/// Null if neither the name nor the machine tells the offsets.
[[nodiscard]] std::shared_ptr<const ZoneRules> find_zone(const std::string& name, Context& context);
/// Puts timestamps into a zone. An empty name means the wall clock.
void set_zone(Array& times, const std::string& name, Context& context);
/// The offset to print one of these timestamps with, in seconds. It is 0 where the zone's rules are not known. ISO 8601
/// has no room for the odd seconds of the oldest offsets, and the instant is exact without them.
[[nodiscard]] inline std::int64_t printed_offset(const Array& times, std::int64_t instant) noexcept {
  return times.zone_rules ? times.zone_rules->offset_at(instant) / 60 * 60 : 0;
}

}  // namespace brine::tables::detail
