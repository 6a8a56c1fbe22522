#pragma once

#include <brine/internal/zip.hpp>

namespace brine::detail {

struct ZipDirectory {
  Buffer bytes;
  /// Every entry, with its name as `bytes` spells it. None overlaps another or the directory.
  LargeVector<ZipMember> entries;
  std::uint64_t archive_size;  ///< Up to the end of its comment.
};

/// Of zips that lie back to back, as saving twice to one open file leaves them, it reads the first.
[[nodiscard]] ZipDirectory read_zip_directory(const Source& source, const Limits& limits);

}  // namespace brine::detail
