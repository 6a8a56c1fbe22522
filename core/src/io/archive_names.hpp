#pragma once

#include <string_view>

namespace brine::detail {

/// Whether an entry is a folder, or one of the files that macOS and Windows add to whatever they pack.
[[nodiscard]] inline bool is_archive_clutter(std::string_view name) noexcept {
  return name.ends_with('/') || name.starts_with("__MACOSX/") || name.ends_with(".DS_Store") ||
         name.ends_with("/Thumbs.db") || name.ends_with("/desktop.ini");
}

}  // namespace brine::detail
