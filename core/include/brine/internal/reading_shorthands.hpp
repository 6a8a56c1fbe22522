#pragma once

// Shorthands over <brine/reading.hpp>.

#include <brine/internal/saved_form.hpp>
#include <brine/reading.hpp>
#include <brine/registry.hpp>

#include <optional>

namespace brine::detail {

/// The number, str or bytes that Python itself would take an object for, such as an instance of a subclass of int, but
/// not an enum member or a UUID. Otherwise `value.resolved()`.
[[nodiscard]] Value scalar_behind(Value value);
/// The content of the value as a sequence, unless it is an array or table, whose rows would have to be built.
[[nodiscard]] std::optional<Items> find_items(Value value);
/// The content of the value as a mapping.
[[nodiscard]] std::optional<Entries> find_entries(Value value);

/// Whether strict mode allows a global, as a row of brine's own table or of these classes.
[[nodiscard]] bool is_data_type(std::string_view module, std::string_view name, const Registry* classes = nullptr);

}  // namespace brine::detail
