#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace brine::detail::os {

/// The names of all that lies directly in a folder, in no order. A failure is `ErrorCode::io`.
[[nodiscard]] std::vector<std::string> list_folder(const std::filesystem::path& folder);

}  // namespace brine::detail::os
