#pragma once

// Objects of unknown classes. A pickle does not say what a class derives from, so they are told by how they are made.
// docs/python-types.md has the table.

#include <brine/reading.hpp>

namespace brine::detail {

/// The role of a value that is no object.
[[nodiscard]] Role role_of(Kind kind) noexcept;

[[nodiscard]] Reading guess(Object object);
[[nodiscard]] std::optional<Reading> guess_as(Object object, Role role);

/// An object's own items, entries and attributes, as the content of a reading.
[[nodiscard]] List items_as_list(Object object) noexcept;
[[nodiscard]] Dict entries_as_dict(Object object) noexcept;
[[nodiscard]] std::optional<Dict> attributes_as_dict(Object object);

/// Whether BUILD gave a value anything.
[[nodiscard]] bool has_state(Value value) noexcept;

}  // namespace brine::detail
