#pragma once

// Facts about how a value was saved, whatever it stands for.

#include <brine/value.hpp>

namespace brine::detail {

/// Whether a value can hold others.
[[nodiscard]] bool is_compound(Value value) noexcept;

/// Whether `copyreg._reconstructor` was told that the class derives from this built-in type.
[[nodiscard]] bool has_base(Object object, std::string_view name);
/// An object's arguments. Below protocol 2 a namedtuple's come wrapped in one tuple; these are unwrapped.
[[nodiscard]] Tuple arguments_of(Object object);

/// Whether a state is what an ordinary instance saves: None, a dict, or a pair of those for `__dict__` and slots.
[[nodiscard]] bool is_attribute_state(Value state) noexcept;
/// The work that `attrs()` takes.
[[nodiscard]] std::uint64_t cost_of_attributes(Value value);

}  // namespace brine::detail
