#pragma once

// pandas' periods: an ordinal counts spans of some frequency from 1970.

#include <brine/value.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace brine::detail {

/// A frequency as today's pandas names it, such as "M", "Q-DEC" or "15min", from an offset object of any era or from
/// an older name. Nothing if no period can have it. The cost is fixed.
[[nodiscard]] std::optional<std::string> period_frequency(Value frequency);

/// What `str(period)` gives. Nothing for a frequency that `period_frequency` does not give, or an absurd ordinal.
[[nodiscard]] std::optional<std::string> period_text(std::int64_t ordinal, std::string_view frequency);

}  // namespace brine::detail
