#pragma once

#include <brine/internal/zip.hpp>
#include <brine/pytorch/checkpoint.hpp>

#include <fmt/format.h>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {

inline std::filesystem::path container(const std::string& name) { return fixture("containers/" + name); }

inline pytorch::Checkpoint open_bytes(std::string bytes, const LoadOptions& options = {}) {
  return pytorch::open(Buffer(std::move(bytes)), options);
}

/// The tensors, all read, in the form in which the fixture scripts write down what PyTorch reads.
inline std::string listing_of(const pytorch::Checkpoint& checkpoint) {
  std::string lines;
  for (const auto& [name, tensor] : checkpoint.state_dict()) {
    lines +=
        fmt::format("{} {} [{}] {:08x}\n", name, tensor.dtype_name(), fmt::join(tensor.shape(), ", "), tensor.crc32());
  }
  return lines;
}

inline std::string expected_listing(const std::string& name) { return read_file(container(name + ".txt")); }

/// A zip fixture with one member replaced or added, or with no content, removed.
inline std::string edited_zip(const std::string& file, const std::string& name, std::optional<std::string> content) {
  const detail::ZipArchive zip(Source::file(container(file)), {});
  Members members;
  for (const detail::ZipMember& member : zip.members()) {
    if (member.name != name) members.emplace_back(member.name, chars_of(zip.read(member).bytes()));
  }
  if (content) members.emplace_back(name, std::move(*content));
  return zip_of(members);
}

/// `text` with the first `from`, which it must have, replaced.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace brine::test
