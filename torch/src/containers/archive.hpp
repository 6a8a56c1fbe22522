#pragma once

#include "containers/container.hpp"

namespace brine::detail {

/// A dict from each of these names to the file's content: a checkpoint, a pickle or an array, or else bytes.
[[nodiscard]] Container read_members(const Folder& folder, std::span<const std::string> names, Opening& opening);

/// For `open_to_examine`: loads whatever pickles lie among the members that a format has no use for, and notes the code
/// there. A format says which members it knows: those that it read, and raw data.
void examine_others(Container& container, const Folder& archive, const std::function<bool(std::string_view)>& is_known,
                    Opening& opening);

}  // namespace brine::detail
