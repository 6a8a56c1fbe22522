#pragma once

#include <brine/source.hpp>

#include <string>
#include <vector>

namespace brine::detail {

struct TarMember {
  std::string name;  ///< Without a leading "./".
  Source content;
};

/// The regular files of an uncompressed tar archive, in order. Their content is not read.
[[nodiscard]] std::vector<TarMember> list_tar(const Source& source);

/// The last member with this name, which is the one that extracting would leave; or null.
[[nodiscard]] const TarMember* find_member(const std::vector<TarMember>& members, std::string_view name) noexcept;

}  // namespace brine::detail
