#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/zip_writer.hpp>

#include <algorithm>
#include <limits>

#include "io/zip_records.hpp"

namespace brine::detail {
namespace {

constexpr std::uint16_t version_plain = 20;
constexpr std::uint16_t version_zip64 = 45;
constexpr std::uint16_t first_date = 0x21;    // 1980-01-01: a fixed date keeps the output deterministic
constexpr std::uint16_t padding_id = 0x4246;  // "FB", as PyTorch names it
constexpr std::size_t extra_header_size = 4;

/// Appends little-endian fields to a record. A number too large for its field saturates, as zip64 requires.
class RecordFields {
 public:
  explicit RecordFields(std::string& record) noexcept : record_(record) {}

  RecordFields& u16(std::uint64_t number) { return add<std::uint16_t>(number); }
  RecordFields& u32(std::uint64_t number) { return add<std::uint32_t>(number); }
  RecordFields& u64(std::uint64_t number) { return add<std::uint64_t>(number); }
  RecordFields& text(std::string_view more) {
    record_ += more;
    return *this;
  }

 private:
  template <class T>
  RecordFields& add(std::uint64_t number) {
    number = std::min<std::uint64_t>(number, std::numeric_limits<T>::max());
    for (std::size_t i = 0; i < sizeof(T); ++i) record_.push_back(static_cast<char>(number >> (8 * i)));
    return *this;
  }

  std::string& record_;
};

struct WrittenMember {
  std::string_view name;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint32_t crc = 0;

  [[nodiscard]] bool is_large() const noexcept { return size >= zip::see_zip64; }
  [[nodiscard]] bool is_far() const noexcept { return offset >= zip::see_zip64; }
  [[nodiscard]] std::uint16_t version() const noexcept {
    return is_large() || is_far() ? version_zip64 : version_plain;
  }
  /// The CRC is known only after the content, so it follows in a descriptor.
  [[nodiscard]] bool has_descriptor() const noexcept { return size != 0; }
};

/// The fields from "version needed" to the date, which both kinds of header have.
RecordFields& add_common_fields(RecordFields& header, const WrittenMember& member) {
  const std::uint16_t flags = zip::flag_utf8 | (member.has_descriptor() ? zip::flag_descriptor : 0);
  return header.u16(member.version()).u16(flags).u16(zip::stored).u16(0).u16(first_date);
}

void append_local_header(std::string& record, const WrittenMember& member) {
  const std::size_t wide = member.is_large() ? 16 : 0;
  const std::size_t extras = (wide > 0 ? extra_header_size + wide : 0) + extra_header_size;
  const std::size_t padding =
      (0 - (member.offset + zip::local_header.size + member.name.size() + extras)) % ZipWriter::alignment;
  const std::uint32_t size = member.is_large() ? zip::see_zip64 : 0;

  RecordFields header(record);
  add_common_fields(header.text(zip::local_header.signature), member).u32(0).u32(size).u32(size);
  header.u16(member.name.size()).u16(extras + padding).text(member.name);
  if (wide > 0) header.u16(zip::zip64_extra_id).u16(wide).u64(0).u64(0);
  header.u16(padding_id).u16(padding);
  record.append(padding, 'Z');
}

void append_descriptor(std::string& record, const WrittenMember& member) {
  RecordFields fields(record);
  fields.text(zip::descriptor.signature).u32(member.crc);
  member.is_large() ? fields.u64(member.size).u64(member.size) : fields.u32(member.size).u32(member.size);
}

void append_central_header(std::string& record, const WrittenMember& member) {
  const std::size_t wide = (member.is_large() ? 16 : 0) + (member.is_far() ? 8 : 0);
  RecordFields header(record);
  header.text(zip::central_header.signature).u16(member.version());
  add_common_fields(header, member).u32(member.crc).u32(member.size).u32(member.size);
  header.u16(member.name.size()).u16(wide > 0 ? extra_header_size + wide : 0);
  header.u16(0).u16(0).u16(0).u32(0);  // no comment, the first disk, no attributes
  header.u32(member.offset).text(member.name);
  if (wide > 0) header.u16(zip::zip64_extra_id).u16(wide);
  if (member.is_large()) header.u64(member.size).u64(member.size);
  if (member.is_far()) header.u64(member.offset);
}

}  // namespace

void ZipWriter::emit(ByteSpan bytes) {
  output_(bytes);
  position_ += bytes.size();
}

void ZipWriter::emit_record() {
  emit(bytes_of(record_));
  record_.clear();
}

void ZipWriter::add(std::string_view name, ByteSpan content) {
  add(name, content.size(), [&](const Writer& write) { write(content); });
}

void ZipWriter::add(std::string_view name, std::uint64_t size, const std::function<void(const Writer&)>& produce) {
  if (name.size() > UINT16_MAX) fail(ErrorCode::unsupported, "a name in a zip cannot have {} bytes", name.size());
  WrittenMember member{name, position_, size};
  append_local_header(record_, member);
  emit_record();

  const std::uint64_t start = position_;
  produce([&](ByteSpan bytes) {
    // In pieces, so that the output finds in the cache what the checksum has just read.
    constexpr std::size_t piece_size = 1U << 20U;
    while (!bytes.empty()) {
      const ByteSpan piece = bytes.first(std::min(bytes.size(), piece_size));
      member.crc = crc32(piece, member.crc);
      emit(piece);
      bytes = bytes.subspan(piece.size());
    }
  });
  if (position_ - start != size) {
    fail(ErrorCode::invalid_argument, "member '{}' was to have {} bytes, but got {}", name, size, position_ - start);
  }

  if (member.has_descriptor()) {
    append_descriptor(record_, member);
    emit_record();
  }
  append_central_header(directory_, member);
  ++count_;
}

void ZipWriter::finish() {
  const std::uint64_t start = position_;
  const std::uint64_t size = directory_.size();
  emit(bytes_of(directory_));

  RecordFields records(record_);
  if (count_ >= UINT16_MAX || position_ >= zip::see_zip64) {
    records.text(zip::end64.signature).u64(zip::end64.size - 12).u16(version_zip64).u16(version_zip64);
    records.u32(0).u32(0).u64(count_).u64(count_).u64(size).u64(start);
    records.text(zip::end64_locator.signature).u32(0).u64(position_).u32(1);
  }
  records.text(zip::end.signature).u16(0).u16(0).u16(count_).u16(count_).u32(size).u32(start).u16(0);
  emit_record();
}

}  // namespace brine::detail
