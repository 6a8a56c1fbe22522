// All that brine asks of libarchive, and what happens in a build without it.

#include <brine/internal/fail.hpp>
#include <brine/internal/tar.hpp>

#include "io/archive_names.hpp"
#include "io/compression.hpp"

#if BRINE_WITH_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <new>
#endif

namespace brine::detail {

#if BRINE_WITH_LIBARCHIVE

namespace {

/// A libarchive reader over a source. Nothing is enabled on it at first.
class ArchiveReader {
 public:
  ArchiveReader(Source source, Format format, std::uint64_t piece_size)
      : source_(std::move(source)), name_(name_of(format)), piece_size_(piece_size) {
    if (!handle_) throw std::bad_alloc();
  }
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  [[nodiscard]] archive* handle() const noexcept { return handle_.get(); }

  void open() { check(archive_read_open2(handle(), this, nullptr, read_piece, skip_ahead, nullptr)); }

  /// Null at the end.
  archive_entry* next_entry() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle(), &entry);
    // A warning here is about metadata, such as a name that the locale cannot spell.
    return status == ARCHIVE_WARN || check(status) ? entry : nullptr;
  }

  /// Whether there is more to read. Any status but success and the end is thrown.
  bool check(int status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status == ARCHIVE_OK || status == ARCHIVE_EOF) return status == ARCHIVE_OK;
    if (archive_errno(handle()) == ENOMEM) throw std::bad_alloc();
    const char* const text = archive_error_string(handle());
    const std::string_view reason = text != nullptr ? text : "it cannot be decoded";
    // libarchive has no codes for these.
    const auto says = [&](std::string_view words) { return reason.find(words) != std::string_view::npos; };
    if (says("runcated") || says("No progress")) fail_truncated_stream(name_);
    if (says("too much memory")) {
      fail(ErrorCode::unsupported, "the {} data needs a larger window than its decoder allows; decompress it first",
           name_);
    }
    fail(says("checksum") ? ErrorCode::checksum : ErrorCode::malformed, "the {} data is damaged: {}", name_, reason);
  }

 private:
  static la_ssize_t read_piece(archive* /*unused*/, void* context, const void** start) noexcept {
    auto& self = *static_cast<ArchiveReader*>(context);
    try {
      self.piece_ = self.source_.read(self.position_, std::min(self.piece_size_, self.source_.size() - self.position_));
    } catch (...) {  // it may not cross C code
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
    self.position_ += self.piece_.size();
    *start = self.piece_.data();
    return static_cast<la_ssize_t>(self.piece_.size());
  }

  static la_int64_t skip_ahead(archive* /*unused*/, void* context, la_int64_t wanted) noexcept {
    auto& self = *static_cast<ArchiveReader*>(context);
    const std::uint64_t skipped = std::min<std::uint64_t>(wanted, self.source_.size() - self.position_);
    self.position_ += skipped;
    return static_cast<la_int64_t>(skipped);
  }

  Source source_;
  std::string_view name_;
  std::uint64_t piece_size_;
  std::uint64_t position_ = 0;
  Buffer piece_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
};

struct ArchiveFilter {
  int code;
  int (*enable)(archive*);
};

ArchiveFilter filter_for(Format format) {
  switch (format) {
    case Format::bzip2: return {ARCHIVE_FILTER_BZIP2, archive_read_support_filter_bzip2};
    case Format::xz: return {ARCHIVE_FILTER_XZ, archive_read_support_filter_xz};
    case Format::lzma: return {ARCHIVE_FILTER_LZMA, archive_read_support_filter_lzma};
    case Format::zstd: return {ARCHIVE_FILTER_ZSTD, archive_read_support_filter_zstd};
    case Format::lz4: return {ARCHIVE_FILTER_LZ4, archive_read_support_filter_lz4};
    default: fail(ErrorCode::invalid_argument, "{} is no compression that libarchive is used for", name_of(format));
  }
}

}  // namespace

void decompress_with_libarchive(Format format, const Buffer& input, const Writer& output) {
  const ArchiveFilter filter = filter_for(format);
  // The warning means that the filter would start an external program.
  if (filter.enable(ArchiveReader({}, format, 0).handle()) != ARCHIVE_OK) {
    fail(ErrorCode::unsupported, "the file is {} data, and this system's libarchive was built without that format",
         name_of(format));
  }

  ArchiveReader reader(input, format, 1U << 20U);
  // Exactly this one filter: left to choose, libarchive would stack another on what comes out, unseen by any limit.
  reader.check(archive_read_append_filter(reader.handle(), filter.code));
  reader.check(archive_read_set_format(reader.handle(), ARCHIVE_FORMAT_RAW));
  reader.open();
  if (reader.next_entry() == nullptr) return;

  const void* start = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  while (reader.check(archive_read_data_block(reader.handle(), &start, &size, &offset))) {
    output({static_cast<const std::byte*>(start), size});
  }
}

std::vector<TarMember> list_tar(const Source& source) {
  ArchiveReader reader(source, Format::tar, 16U << 10U);
  reader.check(archive_read_support_format_tar(reader.handle()));
  reader.open();

  std::vector<TarMember> members;
  while (archive_entry* const entry = reader.next_entry()) {
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) continue;
    const char* const path = archive_entry_pathname(entry);
    std::string_view name = path != nullptr ? path : "";
    if (name.starts_with("./")) name.remove_prefix(2);
    if (is_archive_clutter(name)) continue;
    if (archive_entry_sparse_count(entry) != 0) {
      fail(ErrorCode::unsupported, "the tar archive holds '{}' as a sparse file; extract it first", name);
    }
    // Right after a header, all that was consumed is what lies before the content.
    members.push_back(
        {std::string(name), source.slice(archive_filter_bytes(reader.handle(), 0), archive_entry_size(entry))});
  }
  return members;
}

#else

namespace {

[[noreturn]] void fail_without_libarchive(Format format) {
  fail(ErrorCode::unsupported, "reading {} needs libarchive, and this brine was built without it", name_of(format));
}

}  // namespace

void decompress_with_libarchive(Format format, const Buffer& /*input*/, const Writer& /*output*/) {
  fail_without_libarchive(format);
}

std::vector<TarMember> list_tar(const Source& /*source*/) { fail_without_libarchive(Format::tar); }

#endif

}  // namespace brine::detail
