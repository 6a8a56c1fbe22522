#pragma once

// What the formats that PyTorch's zip writer makes have in common.

#include "containers/source_storage.hpp"

namespace brine::detail {

/// The start of a member that holds one word.
[[nodiscard]] std::optional<std::string> read_word(const Folder& archive, const char* name);

/// Checks the version of an archive, and reads its byte order.
[[nodiscard]] FolderStorages storages_in(const Folder& archive, Opening& opening);

}  // namespace brine::detail
