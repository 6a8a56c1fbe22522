#pragma once

// Readings whose role is time, as text.

#include <brine/convert.hpp>
#include <brine/reading.hpp>

#include <optional>
#include <string>

namespace brine::detail {

/// When "[fold=1]" marks the second time that a clock shows an hour. A known offset already tells the two apart.
enum class Fold { always, if_ambiguous };

/// ISO 8601, with a zone's key in brackets as in RFC 9557. Nothing for a length of time, nor for a zone that cannot be
/// put into words.
[[nodiscard]] std::optional<std::string> time_text(const Reading& time, Conversion& conversion, Fold fold);

/// A length of time in seconds, exactly.
[[nodiscard]] std::string seconds_text(const Reading& length, Conversion& conversion);

}  // namespace brine::detail
