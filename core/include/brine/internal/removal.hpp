#pragma once

#include <filesystem>

namespace brine::detail {

/// Removes a folder with the files in it, as far as it can. On Windows, a file that is still mapped moves to a hidden
/// name beside the folder, and goes with its last mapping.
void remove_folder(const std::filesystem::path& folder);

}  // namespace brine::detail
