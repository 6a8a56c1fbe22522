#pragma once

#include <string_view>

namespace brine::detail {

/// Whether strict mode allows this global unasked: a standard or NumPy data type, or a helper that spells one.
[[nodiscard]] bool is_data_type(std::string_view module, std::string_view name) noexcept;

/// Whether `word` is one of the `words`, which single spaces separate.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view words) noexcept;

}  // namespace brine::detail
