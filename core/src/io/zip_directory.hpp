#pragma once

#include <brine/internal/zip.hpp>

namespace brine::detail {

struct ZipDirectory {
  Buffer bytes;
  /// Every entry, with its name as `bytes` spells it. None overlaps another or the directory.
  std::vector<ZipMember> entries;
};

[[nodiscard]] ZipDirectory read_zip_directory(const Source& source, const Limits& limits);

}  // namespace brine::detail
