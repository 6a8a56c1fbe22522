#pragma once

// A folder holds files of every kind. One that does not load is either damaged, or none of brine's business.

#include <brine/detail/budget.hpp>
#include <brine/format.hpp>

#include <string_view>
#include <vector>

namespace brine::detail {

/// Whether people and programs will take a file of this name for a pickle, an array or a checkpoint.
[[nodiscard]] bool is_named_as_data(std::string_view name);

/// What can be told of a file that does not load.
struct Appearance {
  Format format = Format::other;
  std::vector<Format> wrappers{};
  /// Whether it is certainly something else. A pickle has no signature, so any file that would get Python as far as
  /// a call is taken for one.
  bool is_stranger = false;
};
[[nodiscard]] Appearance appearance_of(const Source& source, Budget& budget);

}  // namespace brine::detail
