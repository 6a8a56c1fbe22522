#pragma once

// Ways to make and use a Folder that only brine's own libraries need.

#include <brine/folder.hpp>
#include <brine/internal/tar.hpp>
#include <brine/internal/zip.hpp>

namespace brine::detail {

struct Folders {
  [[nodiscard]] static Folder of_zip(std::shared_ptr<const ZipArchive> zip);
  /// Of two members with one name, the last counts, as when extracting.
  [[nodiscard]] static Folder of_tar(std::vector<TarMember> members);

  /// The zip that a folder lies in, or null. It knows sizes and CRCs without a read.
  [[nodiscard]] static std::shared_ptr<const ZipArchive> zip_of(const Folder& folder) noexcept;
  /// Whether its files lie inside another, and so add nothing to the size of the input.
  [[nodiscard]] static bool is_archive(const Folder& folder) noexcept;
  /// What `subfolder` took off the names: empty, or ending in `/`.
  [[nodiscard]] static const std::string& prefix_of(const Folder& folder) noexcept { return folder.prefix_; }
};

/// A name that one file gives for another, with `/` between its parts, and without those that are empty or ".".
/// One that leaves the folder is refused.
[[nodiscard]] std::string name_inside_folder(std::string_view name);

}  // namespace brine::detail
