#pragma once

#include <brine/source.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace brine {

namespace detail {
class FolderData;
struct Folders;
}  // namespace detail

/// A set of named files: a directory, the members of an archive, or files that the application supplies. A name is
/// relative, and has `/` between its parts. Copies of a folder read from the same place.
class Folder {
 public:
  /// Gives the file of this name, or throws. It is never asked for a name that leaves the folder.
  using Open = std::function<Source(std::string_view name)>;
  /// Gives the name of every file, those in subfolders too, in any order. It is called at most once.
  using List = std::function<std::vector<std::string>()>;

  static constexpr std::size_t any_depth = SIZE_MAX;

  /// For files that the application supplies, for example from object storage. Without `list`, brine can only find a
  /// file whose name it is told, by you or by an index.
  explicit Folder(Open open, List list = {});
  /// Symbolic links are followed, and no file holds a descriptor between reads.
  [[nodiscard]] static Folder directory(const std::filesystem::path& path, FileAccess access = FileAccess::map);

  [[nodiscard]] bool can_list() const noexcept;
  /// The files down to this depth, where 1 leaves out all subfolders. An archive's come in its own order, and others
  /// sorted. A folder that cannot be listed is `ErrorCode::unsupported`.
  [[nodiscard]] std::vector<std::string> names(std::size_t depth = any_depth) const;
  /// False for every name if the folder cannot be listed.
  [[nodiscard]] bool contains(std::string_view name) const;

  /// Opens a file, and reads none of it yet. A compressed member of a zip is unpacked as it is read.
  [[nodiscard]] Source open(std::string_view name) const;
  /// All of a file, with its CRC checked if it has one.
  [[nodiscard]] Buffer read(std::string_view name) const;

  /// The files whose names start with `name` and a `/`, with that taken off. An empty name gives this folder.
  [[nodiscard]] Folder subfolder(std::string_view name) const;

 private:
  friend detail::Folders;
  explicit Folder(std::shared_ptr<const detail::FolderData> data) noexcept : data_(std::move(data)) {}

  std::shared_ptr<const detail::FolderData> data_;
  std::string prefix_;  // empty, or ending in '/'
};

}  // namespace brine
