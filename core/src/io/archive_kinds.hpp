#pragma once

// What an archive is, by the names of its members.

#include <brine/format.hpp>
#include <brine/internal/tar.hpp>
#include <brine/internal/zip.hpp>

#include "io/signatures.hpp"

namespace brine::detail {

struct ArchiveKind {
  /// `Format::zip` or `Format::tar` for an archive of one file, and `Format::other` for one that brine refuses.
  Format format;
  std::string_view root{};
  ForeignFormat foreign{};  ///< For `Format::other`, if it has a name of its own.
};

[[nodiscard]] ArchiveKind kind_of_archive(const ZipArchive& zip);
[[nodiscard]] ArchiveKind kind_of_archive(const std::vector<TarMember>& members);

}  // namespace brine::detail
