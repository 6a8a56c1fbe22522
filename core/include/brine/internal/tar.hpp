#pragma once

#include <brine/error.hpp>
#include <brine/source.hpp>

#include <string>
#include <vector>

namespace brine::detail {

struct TarMember {
  std::string name;  ///< Without a leading "./".
  Source content;
};

struct TarArchive {
  std::vector<TarMember> members;  ///< The regular files, in order.
  std::vector<std::string> links;  ///< The names of links and devices, which have no content.
  std::vector<Error> faults;       ///< Members that cannot be served, and last the damage that ended the listing.
  Source rest;                     ///< What follows the archive's end mark.
  bool lacks_end_mark = false;     ///< It stops right after a member, so more may have followed.
};

/// Lists an uncompressed tar archive. The content of its members is not read.
[[nodiscard]] TarArchive read_tar(const Source& source);

}  // namespace brine::detail
