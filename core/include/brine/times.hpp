#pragma once

// Two rules by which brine reads times, for use on times that you have made yourself.

#include <brine/numpy.hpp>
#include <brine/python.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace brine::python {

/// As `to_string`, with 0 to 999 nanoseconds more, and with "[fold=1]" for the later of two equal times where no offset
/// tells them apart. Nothing if the zone has neither an offset nor a key, since the time would pass for a naive one.
[[nodiscard]] std::optional<std::string> to_exact_string(const Time& time, std::int32_t nanoseconds = 0);

}  // namespace brine::python

namespace brine::numpy {

/// The length of the unit, with its multiple. Nothing for months and years, whose lengths vary, for what is finer than
/// a nanosecond, and for more than 292 years.
[[nodiscard]] std::optional<std::int64_t> nanoseconds_in(TimeUnit unit);

}  // namespace brine::numpy
