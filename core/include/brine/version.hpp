#pragma once

#include <string_view>

namespace brine {

/// The library's version, as "major.minor.patch".
[[nodiscard]] std::string_view version() noexcept;

}  // namespace brine
