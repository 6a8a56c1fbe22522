#pragma once

#include <brine/reading.hpp>

namespace brine::detail {

/// Throws why a value cannot be read as `expected`: what its row found wrong with it, or else that it is something
/// else.
[[noreturn]] void fail_to_read(std::string_view expected, Role role, Value value);

/// The fields of a value whose row says that it is a record. Unlike other attributes, these can be looked up as keys.
[[nodiscard]] std::optional<Entries> find_known_fields(Value value);

}  // namespace brine::detail
