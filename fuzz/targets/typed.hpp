#pragma once

#include <brine/value.hpp>

#include <span>

namespace brine::fuzz {

/// Converts a value to one C++ type and uses the result, or throws.
using TypedRead = void (*)(Value value, const Limits& limits);

/// Standard containers, numbers, times and recursive structs.
std::span<const TypedRead> conversions();

/// Reads all of a Python or NumPy value through the view that its class calls for, and makes it anew.
void read_through_view(Value value, const Limits& limits);

}  // namespace brine::fuzz
