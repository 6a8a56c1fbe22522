// Tar archives, which are all that brine asks of libarchive.

#include <brine/internal/fail.hpp>
#include <brine/internal/tar.hpp>

#include "io/archive_names.hpp"
#include "io/decoder.hpp"

#if BRINE_WITH_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <new>
#include <utility>
#endif

namespace brine::detail {

#if BRINE_WITH_LIBARCHIVE

namespace {

/// A libarchive reader over a source. Nothing is enabled on it at first.
class ArchiveReader {
 public:
  explicit ArchiveReader(Source source) : source_(std::move(source)) {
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
    // libarchive has no code for this.
    if (reason.find("runcated") != std::string_view::npos) fail(ErrorCode::truncated, "the tar data is truncated");
    fail(ErrorCode::malformed, "the tar data is damaged: {}", reason);
  }

 private:
  static constexpr std::uint64_t piece_size = 16U << 10U;

  static la_ssize_t read_piece(archive* /*unused*/, void* context, const void** start) noexcept {
    auto& self = *static_cast<ArchiveReader*>(context);
    try {
      self.piece_ = self.source_.read(self.position_, std::min(piece_size, self.source_.size() - self.position_));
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
  std::uint64_t position_ = 0;
  Buffer piece_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
};

void add_tar_entry(TarArchive& tar, archive_entry* entry, const Source& source, std::uint64_t content_start) {
  const char* const path = archive_entry_pathname(entry);
  const std::string_view name = without_dot_folders(path != nullptr ? path : "");
  if (archive_entry_filetype(entry) == AE_IFDIR || is_archive_clutter(name) || is_resource_fork(name)) return;
  if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
    tar.links.emplace_back(name);
  } else if (archive_entry_sparse_count(entry) != 0) {
    tar.faults.emplace_back(ErrorCode::unsupported, "the tar archive holds a sparse file; extract it first",
                            Location{.member = std::string(name)});
  } else if (std::cmp_greater(archive_entry_size(entry), source.size() - content_start)) {
    throw Error(ErrorCode::truncated, "the tar data is truncated", {.member = std::string(name)});
  } else {
    tar.members.push_back({std::string(name), source.slice(content_start, archive_entry_size(entry))});
  }
}

}  // namespace

TarArchive read_tar(const Source& source) {
  ArchiveReader reader(source);
  reader.check(archive_read_support_format_tar(reader.handle()));
  reader.open();
  // Right after a header, all that was consumed is what lies before the content.
  const auto consumed = [&] {
    return std::min<std::uint64_t>(archive_filter_bytes(reader.handle(), 0), source.size());
  };

  TarArchive tar;
  try {
    while (archive_entry* const entry = reader.next_entry()) add_tar_entry(tar, entry, source, consumed());
    tar.rest = source.slice(consumed(), source.size() - consumed());
    tar.lacks_end_mark = std::cmp_equal(archive_read_header_position(reader.handle()), source.size());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::truncated && error.code() != ErrorCode::malformed) throw;
    tar.faults.push_back(error);
  }
  return tar;
}

#else

TarArchive read_tar(const Source& /*source*/) { fail_without_libarchive("tar"); }

#endif

}  // namespace brine::detail
