#pragma once

// Numbers as Python writes them.

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <span>
#include <string>

namespace brine::detail {

/// Any integer in decimal or, beyond `max_digits`, where that would take quadratic time, in hexadecimal with "0x".
[[nodiscard]] std::string integer_text(Value integer, std::uint64_t max_digits);
/// The same under the `integer_digits` limit, with its quadratic time charged to `work`.
[[nodiscard]] std::string integer_literal(Value integer, const Limits& limits, Account& work);

/// Python's `repr` of a float.
[[nodiscard]] std::string float_text(double number);
/// Python's `repr` of a complex number, from those of its parts.
[[nodiscard]] std::string complex_text(std::string_view real, std::string_view imag);
/// Python's `repr` of a tuple of sizes.
[[nodiscard]] std::string shape_text(std::span<const std::int64_t> shape);

}  // namespace brine::detail
