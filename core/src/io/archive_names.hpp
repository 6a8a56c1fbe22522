#pragma once

#include <string_view>

namespace brine::detail {

[[nodiscard]] inline std::string_view without_dot_folders(std::string_view name) noexcept {
  while (name.starts_with("./")) name.remove_prefix(2);
  return name;
}

[[nodiscard]] inline std::string_view file_name_in(std::string_view name) noexcept {
  return name.substr(name.rfind('/') + 1);
}

/// macOS packs the attributes of `name` as `._name`: beside it in a tar, and under `__MACOSX/` in a zip.
[[nodiscard]] inline bool is_resource_fork(std::string_view name) noexcept {
  return file_name_in(name).starts_with("._");
}

/// Whether an entry is a folder, or one of the files that macOS and Windows add to whatever they pack.
[[nodiscard]] inline bool is_archive_clutter(std::string_view name) noexcept {
  return name.empty() || name.ends_with('/') || (name.starts_with("__MACOSX/") && is_resource_fork(name)) ||
         name.ends_with(".DS_Store") || name.ends_with("/Thumbs.db") || name.ends_with("/desktop.ini");
}

}  // namespace brine::detail
