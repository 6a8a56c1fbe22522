#pragma once

// Below protocol 3, pickles use the names that modules and classes had in Python 2.

#include <string_view>

namespace brine::detail {

struct GlobalName {
  std::string_view module;
  std::string_view name;

  bool operator==(const GlobalName&) const = default;
};

[[nodiscard]] GlobalName python3_name(GlobalName python2) noexcept;

/// A Python 2 name that `python3_name` maps back to this one if there is any, else this one.
[[nodiscard]] GlobalName python2_name(GlobalName python3) noexcept;

}  // namespace brine::detail
