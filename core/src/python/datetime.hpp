#pragma once

#include "numbers/int128.hpp"

#include <brine/python.hpp>

namespace brine::python {

/// Wide enough for any timedelta.
using Microseconds = detail::Int128;

inline constexpr std::int64_t microseconds_per_day = 86'400'000'000;

[[nodiscard]] Microseconds total_of(TimeDelta delta) noexcept;
/// Throws `ErrorCode::out_of_range` beyond Python's range.
[[nodiscard]] TimeDelta timedelta_of(Microseconds total);
/// A naive datetime. Throws `ErrorCode::out_of_range` beyond Python's years.
[[nodiscard]] DateTime datetime_since_1970(Microseconds total);

/// "01:02:03" or "01:02:03.000004", with no sign.
[[nodiscard]] std::string clock_text(std::chrono::microseconds length);

}  // namespace brine::python
