#pragma once

#include <brine/python.hpp>

namespace brine::python {

/// The moment at which a zone's offset is wanted, in seconds since 1970.
struct Moment {
  enum class Clock { utc, local, local_again };

  std::int64_t seconds;
  Clock clock;
};

/// The tag of a row for a `tzinfo` that has no view of its own, and may hold the rules for its offsets.
struct ZoneRules {
  TimeZone (*zone_at)(Object zone, std::optional<Moment> moment, Conversion& conversion);
};

/// What is known of any `tzinfo` at a moment, or in general. Of an unknown class, nothing.
[[nodiscard]] TimeZone zone_at(Value zone, std::optional<Moment> moment, Conversion& conversion);

}  // namespace brine::python
