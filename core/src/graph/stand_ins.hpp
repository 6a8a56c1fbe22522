#pragma once

#include <brine/value.hpp>

namespace brine::detail {

/// The number, str or bytes that an object stands for, or else `value.resolved()`.
[[nodiscard]] Value scalar_behind(Value value);

}  // namespace brine::detail
