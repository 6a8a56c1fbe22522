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
#include "io/compression.hpp"
#include "io/growing_buffer.hpp"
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

void decode_member(std::uint16_t method, const Source& packed, const Limits& limits, const Writer& output) {
  switch (method) {
    case zip::stored: return for_each_piece(packed, output);
    case zip::deflate: return inflate_stream(DeflateFraming::raw, packed.read_all().bytes(), output);
    case zip::bzip2: return decompress(Format::bzip2, packed.read_all(), limits, output);
    case zip::zstd: return decompress(Format::zstd, packed.read_all(), limits, output);
    case zip::xz: return decompress(Format::xz, packed.read_all(), limits, output);
    default:
      fail(ErrorCode::unsupported, "the zip archive is compressed with {}, which brine cannot read; extract it first",
           method == zip::deflate64 ? "Deflate64"
           : method == zip::lzma    ? "LZMA"
                                    : fmt::format("method {}", method));
  }
}

}  // namespace

ZipArchive::ZipArchive(Source source, const Limits& limits)
    : source_(std::move(source)), limits_(limits), unpacked_(&Limits::decompressed, limits) {
  ZipDirectory directory = read_zip_directory(source_, limits);
  directory_ = std::move(directory.bytes);
  members_ = std::move(directory.entries);
  for (ZipMember& member : members_) {
    if (member.name.find('\\') == std::string_view::npos) continue;
    std::ranges::replace(respelled_names_.emplace_front(member.name), '\\', '/');
    member.name = respelled_names_.front();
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

Source ZipArchive::open(const ZipMember& member) const {
  return member.is_stored() ? source_.slice(content_offset(member), member.size) : Sources::unpacked(read(member));
}

Buffer ZipArchive::read(const ZipMember& member) const {
  return in_member(member.name, [&] {
    // One read fetches the header and the content together, unless there is a wide gap after them.
    constexpr std::uint64_t slack = 4096;
    const Source extent = extent_of(member);
    const Source packed = packed_bytes(member, extent.size() - member.packed_size < slack ? extent.read_all() : extent);
    if (!member.is_stored()) return unpack(member, packed);
    Buffer content = packed.read_all();
    if (member.has_crc()) stream(member, content, [](ByteSpan) {});
    return content;
  });
}

std::size_t ZipArchive::verify() const {
  for (const ZipMember& member : members_) {
    in_member(member.name, [&] {
      const Source packed = packed_bytes(member, extent_of(member));
      if (member.has_crc() || !member.is_stored()) stream(member, packed, [](ByteSpan) {});
    });
  }
  return std::ranges::count_if(members_, &ZipMember::has_crc);
}

Buffer ZipArchive::unpack(const ZipMember& member, const Source& packed) const {
  GrowingBuffer content;
  stream(member, packed, [&](ByteSpan piece) { content.append(piece); });
  return std::move(content).finish();
}

void ZipArchive::stream(const ZipMember& member, const Source& packed, const Writer& output) const {
  if (!member.is_stored()) charge_for(member);
  const auto fail_size = [&] {
    fail(ErrorCode::malformed, "the zip archive is damaged: a member does not unpack to its {} bytes", member.size);
  };
  std::uint64_t left = member.size;
  std::uint32_t crc = 0;
  decode_member(member.method, packed, limits_, [&](ByteSpan piece) {
    if (piece.size() > left) fail_size();
    left -= piece.size();
    crc = crc32(piece, crc);
    output(piece);
  });
  if (left != 0) fail_size();
  if (member.has_crc()) check_crc32(crc, member.crc);
}

void ZipArchive::charge_for(const ZipMember& member) const {
  const std::size_t position = &member - members_.data();
  const std::scoped_lock lock(budget_mutex_);
  if (!is_charged_[position]) unpacked_.spend(member.size);
  is_charged_[position] = true;
}

}  // namespace brine::detail
