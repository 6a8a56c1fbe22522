#pragma once

#include <brine/internal/folders.hpp>

namespace brine::detail {

/// What each kind of `Folder` implements. Names are whole: the prefix of a subfolder is in them.
class FolderData {
 public:
  FolderData() = default;
  FolderData(const FolderData&) = delete;
  FolderData& operator=(const FolderData&) = delete;
  virtual ~FolderData() = default;

  [[nodiscard]] virtual bool can_list() const noexcept { return true; }
  [[nodiscard]] virtual bool is_archive() const noexcept { return false; }
  [[nodiscard]] virtual std::shared_ptr<const ZipArchive> zip() const noexcept { return {}; }
  /// At least the files that lie at most `depth` levels under `prefix`.
  [[nodiscard]] virtual std::vector<std::string> names(const std::string& prefix, std::size_t depth) const = 0;
  [[nodiscard]] virtual bool contains(const std::string& name) const = 0;
  [[nodiscard]] virtual Source open(const std::string& name) const = 0;
  [[nodiscard]] virtual Buffer read(const std::string& name) const { return open(name).read_all(); }
};

[[nodiscard]] std::shared_ptr<const FolderData> directory_data(const std::filesystem::path& path, FileAccess access);

/// Whether a name would lead out of a directory, on any system.
[[nodiscard]] bool leaves_folder(std::string_view name) noexcept;
void check_stays_inside(std::string_view name);

}  // namespace brine::detail
