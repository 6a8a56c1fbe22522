#pragma once

// Below protocol 3, pickles use the names that modules and classes had in Python 2.

#include <optional>
#include <string_view>

namespace brine::detail {

struct GlobalName {
  std::string_view module;
  std::string_view name;

  bool operator==(const GlobalName&) const = default;
};

[[nodiscard]] GlobalName python3_name(GlobalName python2) noexcept;

/// Whether Python 3 merged this name with others, so that `python2_name` does not lead back to it.
[[nodiscard]] bool is_merged(GlobalName python2) noexcept;

/// For an exception class that Python 2 lacks, the base that CPython writes in its place.
[[nodiscard]] std::optional<GlobalName> python2_base(GlobalName python3) noexcept;

/// A Python 2 name that `python3_name` maps back to this one if there is any, else this one.
[[nodiscard]] GlobalName python2_name(GlobalName python3) noexcept;

}  // namespace brine::detail
