#pragma once

// Facts about values that several parts of brine need.

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <optional>
#include <string>

namespace brine::detail {

/// A budget for an operation that has a value but not the input it came from. The input's size is taken to be that of
/// the graph with every shared node counted once, and is measured only if the floor does not suffice.
[[nodiscard]] Budget budget_for(Value root, Limit limit, const Limits& limits);

/// A few words for a message, at a fixed cost: "str 'wide'", "list of 3 items", "geo.Point object".
[[nodiscard]] std::string describe(Value value);

/// Throws "expected int, found str 'wide'".
[[noreturn]] void fail_wrong_type(std::string_view expected, Value found);

/// The number, str or bytes that an object stands for, or else `value.resolved()`.
[[nodiscard]] Value scalar_behind(Value value);
/// Whether `copyreg._reconstructor` was told that the class derives from this built-in type.
[[nodiscard]] bool has_base(Object object, std::string_view name);
/// The items of a tuple, list or set, or of an object that stands for one, as `as<Items>()` gives them.
[[nodiscard]] std::optional<Items> find_items(Value value);
/// The entries of a dict, or of an object that stands for one, as `as<Entries>()` gives them.
[[nodiscard]] std::optional<Entries> find_entries(Value value);

/// Whether a state is what an ordinary instance saves: None, a dict, or a pair of those for `__dict__` and slots.
[[nodiscard]] bool is_attribute_state(Value state) noexcept;

/// Any integer in decimal or, beyond `max_digits`, where that would take quadratic time, in hexadecimal with "0x".
[[nodiscard]] std::string integer_text(Value integer, std::uint64_t max_digits);

/// Python's `repr` of a float.
[[nodiscard]] std::string float_text(double number);
/// Python's `repr` of a complex number, from those of its parts.
[[nodiscard]] std::string complex_text(std::string_view real, std::string_view imag);
/// Python's `repr` of a tuple of sizes.
[[nodiscard]] std::string shape_text(std::span<const std::int64_t> shape);

}  // namespace brine::detail
