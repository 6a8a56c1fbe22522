#pragma once

#include <brine/folder.hpp>

#include <algorithm>

#include "listing.hpp"

namespace brine::test {

inline std::filesystem::path form(const std::string& name) { return fixture("forms/" + name); }

inline std::vector<std::string> sorted_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size() + 1))
    lines.emplace_back(text.substr(0, text.find('\n')));
  std::ranges::sort(lines);
  return lines;
}

/// A listing with `prefix` before each name.
inline std::string prefixed(const std::string& prefix, std::string_view listing) {
  std::string lines;
  for (const std::string& line : sorted_lines(listing)) lines += prefix + line + '\n';
  return lines;
}

inline void check_listing(const pytorch::Checkpoint& checkpoint, std::string_view expected) {
  CHECK(sorted_lines(listing_of(checkpoint)) == sorted_lines(expected));
}

inline std::string notes_of(const pytorch::Checkpoint& checkpoint) {
  return fmt::format("{}", fmt::join(checkpoint.notes(), "\n"));
}

inline bool has_note(const pytorch::Checkpoint& checkpoint, std::string_view words) {
  UNSCOPED_INFO(notes_of(checkpoint));
  return notes_of(checkpoint).find(words) != std::string::npos;
}

/// The files under a folder, with `prefix` before their names.
inline Members members_under(const std::filesystem::path& folder, const std::string& prefix = {}) {
  Members members;
  for (const std::filesystem::path& file : files_under(folder)) {
    members.emplace_back(prefix + file.lexically_relative(folder).generic_string(), read_file(file));
  }
  return members;
}

inline Members members_of_zip(const std::filesystem::path& file) {
  const detail::ZipArchive zip(Source::file(file), {});
  Members members;
  for (const detail::ZipMember& member : zip.members())
    members.emplace_back(member.name, chars_of(zip.read(member).bytes()));
  return members;
}

inline Members without(Members members, std::string_view part_of_name) {
  REQUIRE(std::erase_if(members,
                        [&](const auto& member) { return member.first.find(part_of_name) != std::string::npos; }) > 0);
  return members;
}

inline Members with(Members members, const Members& more) {
  for (const auto& member : more) {
    std::erase_if(members, [&](const auto& old) { return old.first == member.first; });
    members.push_back(member);
  }
  return members;
}

/// Serves files as object storage would: by name and range.
inline Folder::Open opener_of(Members members) {
  return [files = std::make_shared<const Members>(std::move(members))](std::string_view name) {
    const auto file = std::ranges::find(*files, name, &Members::value_type::first);
    if (file == files->end()) throw Error(ErrorCode::io, "no such file: " + std::string(name));
    return Source(file->second.size(), [files, file](std::uint64_t offset, std::span<std::byte> out) {
      std::ranges::copy(bytes_of(file->second).subspan(offset, out.size()), out.begin());
    });
  };
}

inline Folder served(const Members& members) {
  std::vector<std::string> names;
  for (const auto& member : members) names.push_back(member.first);
  return Folder(opener_of(members), [names] { return names; });
}

inline pytorch::Checkpoint open_served(const Members& members) { return pytorch::open(served(members)); }

}  // namespace brine::test
