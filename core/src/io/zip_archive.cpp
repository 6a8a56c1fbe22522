#include <brine/internal/crc32.hpp>
#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/hash.hpp>
#include <brine/internal/sources.hpp>
#include <brine/internal/zip.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "io/archive_names.hpp"
#include "io/unpacking.hpp"
#include "io/zip_directory.hpp"
#include "io/zip_records.hpp"

namespace brine::detail {
namespace {

/// The lengths in a local header may differ from those in the directory.
std::uint64_t local_header_size(const ZipMember& member, const Source& extent) {
  if (member.is_encrypted) fail(ErrorCode::unsupported, "the zip archive is encrypted; extract it first");
  std::array<std::byte, zip::local_header.size> header{};
  extent.read_into(0, header);
  if (!chars_of(header).starts_with(zip::local_header.signature)) {
    fail(ErrorCode::malformed, "the zip archive is damaged: a member's header is not where the directory says");
  }
  const std::uint64_t start =
      header.size() + load_little<std::uint16_t>(&header[26]) + load_little<std::uint16_t>(&header[28]);
  if (start > extent.size() - member.packed_size) {
    fail(ErrorCode::malformed, "the zip archive is damaged: a member overlaps what follows it");
  }
  return start;
}

Source packed_bytes(const ZipMember& member, const Source& extent) {
  return extent.slice(local_header_size(member, extent), member.packed_size);
}

Codec codec_of_method(std::uint16_t method) {
  switch (method) {
    case zip::deflate: return Codec::deflate;
    case zip::bzip2: return Codec::bzip2;
    case zip::zstd: return Codec::zstd;
    case zip::xz: return Codec::xz;
    default:
      fail(ErrorCode::unsupported, "the zip archive is compressed with {}, which brine cannot read; extract it first",
           method == zip::deflate64 ? "Deflate64"
           : method == zip::lzma    ? "LZMA"
                                    : fmt::format("method {}", method));
  }
}

void check_stored(const ZipMember& member, const Source& content, const Source& archive) {
  // Checking a large file should not leave all of it in this process's memory.
  constexpr std::uint64_t large_archive = 64U << 20U;
  constexpr std::size_t large_piece = 64U << 10U;
  if (!member.has_crc()) return;
  std::uint32_t crc = 0;
  for_each_piece(content, [&](ByteSpan piece) {
    crc = crc32(piece, crc);
    if (archive.size() > large_archive && piece.size() >= large_piece) Sources::forget(archive, piece);
  });
  check_crc32(crc, member.crc);
}

}  // namespace

ZipArchive::ZipArchive(Source source, const Limits& limits)
    : source_(std::move(source)), limits_(limits), recent_(std::make_shared<RecentContents>()) {
  ZipDirectory directory = read_zip_directory(source_, limits);
  directory_ = std::move(directory.bytes);
  members_ = std::move(directory.entries);
  archive_size_ = directory.archive_size;
  for (ZipMember& member : members_) {
    if (member.name.find('\\') != std::string_view::npos) {
      std::ranges::replace(respelled_names_.emplace_front(member.name), '\\', '/');
      member.name = respelled_names_.front();
    }
    member.name = without_dot_folders(member.name);
  }
  std::erase_if(members_, [](const ZipMember& member) { return is_archive_clutter(member.name); });
  index_names();
  is_charged_.resize(members_.size());
}

void ZipArchive::index_names() {
  if (members_.size() >= UINT32_MAX) fail(ErrorCode::unsupported, "the zip archive has over four billion members");
  slots_.resize(std::bit_ceil(2 * members_.size() + 1));
  for (std::uint32_t i = 0; i < members_.size(); ++i) {
    std::uint32_t& slot = slots_[slot_for(members_[i].name)];
    if (slot != 0) {
      throw Error(ErrorCode::malformed, "the zip archive has two members of one name",
                  {.member = std::string(members_[i].name)});
    }
    slot = i + 1;
  }
}

std::size_t ZipArchive::slot_for(std::string_view name) const noexcept {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = SeededHash()(name) & mask;
  while (slots_[slot] != 0 && members_[slots_[slot] - 1].name != name) slot = (slot + 1) & mask;
  return slot;
}

const ZipMember* ZipArchive::find(std::string_view name) const noexcept {
  const std::uint32_t position = slots_[slot_for(name)];
  return position == 0 ? nullptr : &members_[position - 1];
}

Source ZipArchive::extent_of(const ZipMember& member) const {
  return source_.slice(member.start, member.end - member.start);
}

std::uint64_t ZipArchive::content_offset(const ZipMember& member) const {
  return member.start + in_member(member.name, [&] { return local_header_size(member, extent_of(member)); });
}

std::uint64_t ZipArchive::unpacked_size() const noexcept {
  std::uint64_t total = 0;
  for (const ZipMember& member : members_) total = add_saturating(total, member.is_stored() ? 0 : member.size);
  return total;
}

Source ZipArchive::open(const ZipMember& member) const {
  return in_member(member.name, [&] {
    Source bytes = packed_bytes(member, extent_of(member));
    if (member.is_stored()) return bytes;
    return unpack_on_demand(packed_content(member, std::move(bytes)), std::string(member.name), recent_);
  });
}

Buffer ZipArchive::read_start(const ZipMember& member, std::size_t size) const {
  if (size >= member.size) return read(member);
  return in_member(member.name, [&]() -> Buffer {
    const Source bytes = packed_bytes(member, extent_of(member));
    if (member.is_stored()) return bytes.read(0, size);
    std::vector<std::byte> start(size);
    Decoder::of(packed_content(member, bytes))->read(start);
    return start;
  });
}

Buffer ZipArchive::read(const ZipMember& member) const {
  return in_member(member.name, [&] {
    // One read fetches the header and the content together, unless there is a wide gap after them.
    constexpr std::uint64_t slack = 4096;
    const Source extent = extent_of(member);
    const Source packed = packed_bytes(member, extent.size() - member.packed_size < slack ? extent.read_all() : extent);
    if (!member.is_stored()) return unpack_whole(packed_content(member, packed));
    Buffer content = packed.read_all();
    check_stored(member, content, source_);
    return content;
  });
}

std::size_t ZipArchive::verify() const {
  for (const ZipMember& member : members_) {
    in_member(member.name, [&] {
      const Source packed = packed_bytes(member, extent_of(member));
      return member.is_stored() ? check_stored(member, packed, source_) : check_packed(packed_content(member, packed));
    });
  }
  return std::ranges::count_if(members_, &ZipMember::has_crc);
}

Packed ZipArchive::packed_content(const ZipMember& member, Source bytes) const {
  const Codec codec = codec_of_method(member.method);
  charge_for(member);
  return {codec, std::move(bytes), limits_.memory.floor, member.size, member.crc};
}

void ZipArchive::charge_for(const ZipMember& member) const {
  const std::size_t position = &member - members_.data();
  const std::scoped_lock lock(budget_mutex_);
  if (is_charged_[position]) return;
  check_limit(&Limits::decompressed, limits_, add_saturating(unpacked_, member.size));
  const std::uint64_t work = add_saturating(work_, most_work_to_unpack(codec_of_method(member.method), member.size));
  check_limit(&Limits::work, limits_, work);
  unpacked_ += member.size;
  work_ = work;
  is_charged_[position] = true;
}

}  // namespace brine::detail
