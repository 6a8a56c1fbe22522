#pragma once

#include "containers/container.hpp"

namespace brine::detail {

/// Reads the model in a folder, or those in its subfolders. Where there is a choice, a note tells of it; where the
/// choice is unclear, the error lists the candidates.
[[nodiscard]] Container read_folder(const Folder& folder, Opening& opening);

}  // namespace brine::detail
