#pragma once

#include <brine/value.hpp>

#include <string>

namespace brine::detail {

/// A few words for a message, at a fixed cost: "str 'wide'", "list of 3 items", "geo.Point object".
[[nodiscard]] std::string describe(Value value);

/// Throws "expected int, found str 'wide'".
[[noreturn]] void fail_wrong_type(std::string_view expected, Value found);

}  // namespace brine::detail
