#pragma once

#include <brine/value.hpp>

namespace brine::detail {

/// The NumPy scalars for which `scalar_behind` could not always give a `Value`.
[[nodiscard]] std::optional<std::uint64_t> numpy_unsigned(Value value);
[[nodiscard]] std::optional<std::string> numpy_string(Value value);

}  // namespace brine::detail
