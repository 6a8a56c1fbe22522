#pragma once

#include <brine/numpy.hpp>

namespace brine::detail {

/// Checks both parts. The name in the result has static storage.
[[nodiscard]] numpy::TimeUnit time_unit_named(std::string_view name, std::int64_t multiple);

[[nodiscard]] std::string datetime64_text(std::int64_t count, numpy::TimeUnit unit);
[[nodiscard]] std::string timedelta64_text(std::int64_t count, numpy::TimeUnit unit);

}  // namespace brine::detail
