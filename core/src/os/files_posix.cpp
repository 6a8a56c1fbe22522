#ifndef _WIN32

#include <brine/internal/removal.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <string>

#include "os/files.hpp"

namespace brine::detail::os {
namespace {

static_assert(sizeof(off_t) == 8, "compile brine with -D_FILE_OFFSET_BITS=64");

constexpr std::size_t largest_transfer = 1U << 30U;  // some systems refuse 2 GiB at once

std::error_code last_error() noexcept { return {errno, std::generic_category()}; }

int descriptor(const FileHandle& handle) noexcept { return static_cast<int>(handle.raw()); }

template <class Call>
auto despite_signals(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

FileHandle open_file(const std::filesystem::path& path, int flags, mode_t mode = 0) {
  return FileHandle(despite_signals([&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode); }));
}

std::string proc_link(const FileHandle& handle) { return "/proc/self/fd/" + std::to_string(handle.raw()); }

/// A file with no name vanishes however the process ends. Not every file system has them, and naming one needs /proc.
FileHandle create_nameless([[maybe_unused]] const std::filesystem::path& folder, [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
  FileHandle handle = open_file(folder.empty() ? "." : folder, O_TMPFILE | O_WRONLY, mode);
  if (handle && ::access(proc_link(handle).c_str(), F_OK) == 0) return handle;
#endif
  return FileHandle();
}

bool sync_to_disk(const FileHandle& handle) {
#ifdef F_FULLFSYNC
  if (::fcntl(descriptor(handle), F_FULLFSYNC) == 0) return true;  // on macOS, fsync stops at the drive's cache
#endif
  // Some file systems cannot sync at all.
  return despite_signals([&] { return ::fsync(descriptor(handle)); }) == 0 || errno == EINVAL || errno == ENOTSUP;
}

/// Holds back Ctrl-C and its like for the moment in which a finished file has a temporary name.
class DeferredSignals {
 public:
  DeferredSignals() noexcept {
    sigset_t deferred;
    sigemptyset(&deferred);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&deferred, number);
    pthread_sigmask(SIG_BLOCK, &deferred, &before_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

bool can_reserve(std::size_t size) noexcept {
  void* const start = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start != MAP_FAILED && ::munmap(start, size) == 0;
}

bool FileHandle::close() noexcept {
  return raw_ == none || ::close(static_cast<int>(std::exchange(raw_, none))) == 0 || errno == EINTR;
}

InputFile::InputFile(const std::filesystem::path& path) : path_(path), handle_(open_file(path, O_RDONLY)) {
  if (!handle_) fail_to("open", path, last_error());
}

InputFile InputFile::standard_input() {
  FileHandle copy(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
  if (!copy) fail_to("read", {}, last_error());
  return InputFile(std::move(copy));
}

std::optional<FileVersion> InputFile::version() const {
  struct stat status{};
  if (::fstat(descriptor(handle_), &status) != 0) fail_to("read", path_, last_error());
  // Files that the kernel makes up as they are read claim to be empty.
  if (!S_ISREG(status.st_mode) || status.st_size == 0 || ::lseek(descriptor(handle_), 0, SEEK_CUR) != 0) return {};
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  return FileVersion{static_cast<std::uint64_t>(status.st_size), static_cast<std::uint64_t>(status.st_dev),
                     status.st_ino, modified.tv_sec ^ (std::int64_t{modified.tv_nsec} << 32U)};
}

std::optional<Buffer> InputFile::map(std::uint64_t size) const {
  if (!has_room_to_map(size)) return {};
  const auto length = static_cast<std::size_t>(size);
  void* const start = ::mmap(nullptr, length, PROT_READ, MAP_PRIVATE, descriptor(handle_), 0);
  if (start == MAP_FAILED) return {};
  std::shared_ptr<void> owner(start, [length](void* mapping) { ::munmap(mapping, length); });
  return Buffer({static_cast<const std::byte*>(start), length}, std::move(owner));
}

std::size_t InputFile::read(std::span<std::byte> destination) const {
  const std::size_t wanted = std::min(destination.size(), largest_transfer);
  const ssize_t count = despite_signals([&] { return ::read(descriptor(handle_), destination.data(), wanted); });
  if (count < 0) fail_to("read", path_, last_error());
  return count;
}

std::size_t InputFile::read_at(std::uint64_t offset, std::span<std::byte> destination) const {
  const std::size_t wanted = std::min(destination.size(), largest_transfer);
  const ssize_t count = despite_signals(
      [&] { return ::pread(descriptor(handle_), destination.data(), wanted, static_cast<off_t>(offset)); });
  if (count < 0) fail_to("read", path_, last_error());
  return count;
}

void drop_mapped_pages(ByteSpan bytes) noexcept {
  // A mapping starts at a page, so rounding down stays inside it.
  const std::size_t before = reinterpret_cast<std::uintptr_t>(bytes.data()) % ::sysconf(_SC_PAGESIZE);
  ::madvise(const_cast<std::byte*>(bytes.data()) - before, before + bytes.size(), MADV_DONTNEED);
}

PendingFile::PendingFile(std::filesystem::path target) : target_(std::move(target)) {
  struct stat old{};
  const bool replaces = ::stat(target_.c_str(), &old) == 0;
  is_direct_ = replaces && !S_ISREG(old.st_mode);
  const mode_t mode = replaces ? old.st_mode & 0777U : 0666U;

  handle_ = is_direct_ ? open_file(target_, O_WRONLY) : create_nameless(target_.parent_path(), mode);
  if (!handle_ && !is_direct_) {
    temporary_ = temporary_name_for(target_);
    handle_ = open_file(temporary_, O_WRONLY | O_CREAT | O_EXCL, mode);
  }
  if (!handle_) fail_to("create", target_, last_error());
  // Undoes the umask. Where permissions cannot be set, the file is at most more private than the old one.
  if (replaces && !is_direct_) ::fchmod(descriptor(handle_), mode);
}

void PendingFile::write(ByteSpan bytes) {
  while (!bytes.empty()) {
    const std::size_t wanted = std::min(bytes.size(), largest_transfer);
    const ssize_t count = despite_signals([&] { return ::write(descriptor(handle_), bytes.data(), wanted); });
    if (count < 0) fail_to("write", target_, last_error());
    bytes = bytes.subspan(count);
  }
}

void PendingFile::sync() {
  if (!is_direct_ && !sync_to_disk(handle_)) fail_to("write", target_, last_error());
}

void PendingFile::commit() {
  const DeferredSignals deferred;
  if (!is_direct_ && temporary_.empty()) {
    // A link cannot replace a file, so even a nameless one goes through a temporary name.
    std::filesystem::path name = temporary_name_for(target_);
    if (::linkat(AT_FDCWD, proc_link(handle_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail_to("create", target_, last_error());
    }
    temporary_ = std::move(name);
  }
  if (!handle_.close() || (!is_direct_ && ::rename(temporary_.c_str(), target_.c_str()) != 0)) {
    const std::error_code cause = last_error();
    discard();
    fail_to("write", target_, cause);
  }
  temporary_.clear();
}

}  // namespace brine::detail::os

void brine::detail::remove_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

#endif
