#include "io/zip_directory.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <utility>

#include "io/zip_records.hpp"

namespace brine::detail {
namespace {

std::uint16_t u16_at(std::string_view record, std::size_t at) { return load_little<std::uint16_t>(&record[at]); }
std::uint32_t u32_at(std::string_view record, std::size_t at) { return load_little<std::uint32_t>(&record[at]); }
std::uint64_t u64_at(std::string_view record, std::size_t at) { return load_little<std::uint64_t>(&record[at]); }

[[noreturn]] void fail_damaged_zip(std::string_view fault, std::string_view member = {}) {
  throw Error(ErrorCode::malformed, fmt::format("the zip archive is damaged: {}", fault),
              {.member = std::string(member)});
}

[[noreturn]] void fail_truncated_zip() {
  fail(ErrorCode::truncated,
       "the zip archive is truncated: it does not end with its directory; was its download or save cut short?");
}

constexpr std::uint64_t longest_zip_tail = zip::end64.size + zip::end64_locator.size + zip::end.size + UINT16_MAX;

struct DirectoryPlace {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t count;
  std::uint64_t end;  // where the end records start
  bool is_on_one_disk;
  std::uint64_t archive_end;
};

/// Where in `tail` the end record starts. A comment of up to 64 KiB follows it, and may itself look like one.
std::size_t find_end_record(std::string_view tail) {
  std::optional<std::size_t> followed_by_junk;
  for (std::size_t after = tail.size(); after >= zip::end.size;) {
    const std::size_t at = tail.rfind(zip::end.signature, after - zip::end.size);
    if (at == std::string_view::npos) break;
    const std::size_t end = at + zip::end.size + u16_at(tail, at + 20);
    if (end == tail.size()) return at;
    if (end < tail.size() && !followed_by_junk) followed_by_junk = at;
    after = at + zip::end.size - 1;
  }
  if (!followed_by_junk) fail_truncated_zip();
  return *followed_by_junk;
}

DirectoryPlace read_end_records(const Source& source) {
  const std::uint64_t tail_size = std::min(source.size(), longest_zip_tail);
  const std::uint64_t tail_start = source.size() - tail_size;
  const Buffer tail_bytes = source.read(tail_start, tail_size);
  const std::string_view tail = chars_of(tail_bytes.bytes());

  const std::size_t at = find_end_record(tail);
  const std::uint64_t archive_end = tail_start + at + zip::end.size + u16_at(tail, at + 20);
  if (at >= zip::end64.size + zip::end64_locator.size) {
    const std::string_view locator = tail.substr(at - zip::end64_locator.size);
    const std::size_t wide_at = at - zip::end64_locator.size - zip::end64.size;
    const std::string_view wide = tail.substr(wide_at);
    if (locator.starts_with(zip::end64_locator.signature) && wide.starts_with(zip::end64.signature)) {
      return {u64_at(wide, 48),     u64_at(wide, 40),      u64_at(wide, 32),
              tail_start + wide_at, u32_at(wide, 16) == 0, archive_end};
    }
  }
  const std::string_view end = tail.substr(at);
  return {u32_at(end, 16), u32_at(end, 12), u16_at(end, 10), tail_start + at, u16_at(end, 4) == 0, archive_end};
}

/// Each end record tells where its own archive starts, and the one before must end there. A zip that is only stored
/// inside a truncated one has no such forerunner.
DirectoryPlace first_directory(const Source& source, const Limits& limits) {
  std::uint64_t end = source.size();
  for (std::uint64_t archives = 1;; ++archives) {
    const DirectoryPlace place = read_end_records(source.slice(0, end));
    if (!place.is_on_one_disk) {
      fail(ErrorCode::unsupported, "the file is one part of a split zip archive; join the parts");
    }
    const bool follows_on = archives == 1 || place.archive_end == end;
    if (place.offset > place.end || place.end - place.offset < place.size || !follows_on) {
      fail(ErrorCode::malformed,
           "the zip archive is truncated or damaged: its directory is not where its end record says");
    }
    end = place.end - place.offset - place.size;
    if (end == 0) return place;
    check_limit(&Limits::work, limits, archives * longest_zip_tail);
  }
}

/// Replaces the fields that were too narrow with those in the zip64 extra field.
void widen(ZipMember& member, std::string_view extras) {
  while (extras.size() >= 4 && u16_at(extras, 0) != zip::zip64_extra_id) {
    extras.remove_prefix(std::min<std::size_t>(extras.size(), 4 + u16_at(extras, 2)));
  }
  if (extras.size() < 4) return;  // then the narrow fields are meant as they are
  std::string_view fields = extras.substr(4, u16_at(extras, 2));
  for (std::uint64_t* field : {&member.size, &member.packed_size, &member.start}) {
    if (*field != zip::see_zip64) continue;
    if (fields.size() < 8) fail_damaged_zip("a member's zip64 field is too short", member.name);
    *field = u64_at(fields, 0);
    fields.remove_prefix(8);
  }
}

/// Takes one entry off the front of the directory.
ZipMember take_entry(std::string_view& directory) {
  if (directory.size() < zip::central_header.size || !directory.starts_with(zip::central_header.signature)) {
    fail_damaged_zip("its directory holds something other than entries");
  }
  const std::size_t name_size = u16_at(directory, 28);
  const std::size_t extras_size = u16_at(directory, 30);
  const std::size_t entry_size = zip::central_header.size + name_size + extras_size + u16_at(directory, 32);
  if (entry_size > directory.size()) fail_damaged_zip("an entry runs past the end of its directory");

  ZipMember member{.name = directory.substr(zip::central_header.size, name_size),
                   .start = u32_at(directory, 42),
                   .end = 0,
                   .packed_size = u32_at(directory, 20),
                   .size = u32_at(directory, 24),
                   .crc = u32_at(directory, 16),
                   .method = u16_at(directory, 10),
                   .is_encrypted = (u16_at(directory, 8) & zip::flag_encrypted) != 0};
  if (extras_size != 0) widen(member, directory.substr(zip::central_header.size + name_size, extras_size));
  if (member.is_stored() && !member.is_encrypted && member.size != member.packed_size) {
    fail_damaged_zip("a member that is not compressed has two different sizes", member.name);
  }
  directory.remove_prefix(entry_size);
  return member;
}

/// Gives each member the room up to the next one. Overlaps would let a small file expand without bound.
void assign_extents(std::span<ZipMember> members, std::uint64_t directory_offset) {
  std::vector<ZipMember*> by_start;
  by_start.reserve(members.size());
  for (ZipMember& member : members) by_start.push_back(&member);
  if (!std::ranges::is_sorted(by_start, {}, &ZipMember::start)) std::ranges::sort(by_start, {}, &ZipMember::start);

  std::uint64_t end = directory_offset;
  for (; !by_start.empty(); by_start.pop_back()) {
    ZipMember& member = *by_start.back();
    const auto fits_before = [&](std::uint64_t limit) {
      return member.start <= limit && limit - member.start >= zip::local_header.size &&
             limit - member.start - zip::local_header.size >= member.packed_size;
    };
    if (!fits_before(directory_offset)) fail_damaged_zip("a member lies outside the archive's data", member.name);
    if (!fits_before(end)) fail_damaged_zip("a member overlaps the next one", member.name);
    member.end = std::exchange(end, member.start);
  }
}

}  // namespace

ZipDirectory read_zip_directory(const Source& source, const Limits& limits) {
  const DirectoryPlace place = first_directory(source, limits);
  const std::uint64_t most_entries = place.size / zip::central_header.size;
  check_limit(&Limits::memory, limits, most_entries * sizeof(ZipMember));
  ZipDirectory directory{source.read(place.offset, place.size), {}, place.archive_end};
  directory.entries.reserve(std::min(place.count, most_entries));
  for (std::string_view rest = chars_of(directory.bytes.bytes()); !rest.empty();) {
    directory.entries.push_back(take_entry(rest));
  }
  // Writers that lack zip64 let the 16-bit count wrap around, or stop it at its largest value.
  const std::size_t count = directory.entries.size();
  if (place.count != count && (count <= UINT16_MAX || (place.count != UINT16_MAX && place.count != count % 65536))) {
    fail_damaged_zip(fmt::format("its directory has {} entries, but should have {}", count, place.count));
  }
  assign_extents(directory.entries, place.offset);
  return directory;
}

}  // namespace brine::detail
