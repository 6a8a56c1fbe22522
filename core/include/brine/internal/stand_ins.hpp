#pragma once

#include <brine/value.hpp>

#include <optional>

namespace brine::detail {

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

}  // namespace brine::detail
