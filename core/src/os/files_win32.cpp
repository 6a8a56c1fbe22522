#ifdef _WIN32

#include <brine/internal/removal.hpp>

#include <algorithm>

#include "os/files.hpp"
#include "os/win32.hpp"

namespace brine::detail::os {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

std::error_code last_error() noexcept { return {static_cast<int>(GetLastError()), std::system_category()}; }

HANDLE native(const FileHandle& handle) noexcept { return reinterpret_cast<HANDLE>(handle.raw()); }

FileHandle open_file(const std::filesystem::path& path, DWORD access, DWORD disposition,
                     DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  return FileHandle(reinterpret_cast<std::intptr_t>(
      CreateFileW(path.c_str(), access, share_all, nullptr, disposition, flags, nullptr)));
}

DWORD transfer_size(std::size_t wanted) noexcept {
  return static_cast<DWORD>(std::min<std::size_t>(wanted, 1U << 26U));
}

std::uint64_t join(DWORD high, DWORD low) noexcept { return std::uint64_t{high} << 32U | low; }

std::size_t read_some(const FileHandle& handle, const std::filesystem::path& path, std::span<std::byte> destination,
                      OVERLAPPED* position) {
  DWORD count = 0;
  if (ReadFile(native(handle), destination.data(), transfer_size(destination.size()), &count, position)) return count;
  if (GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE) return 0;
  fail_to("read", path, last_error());
}

/// A file so marked vanishes however the process ends.
bool delete_on_close(const FileHandle& handle, bool wanted) noexcept {
  FILE_DISPOSITION_INFO disposition{static_cast<BOOLEAN>(wanted)};
  return SetFileInformationByHandle(native(handle), FileDispositionInfo, &disposition, sizeof disposition);
}

bool move_file(const std::filesystem::path& from, const std::filesystem::path& to, DWORD flags = 0) noexcept {
  return MoveFileExW(from.c_str(), to.c_str(), flags);
}

/// Unlike `DeleteFileW`, this takes a file that is mapped. Its name may stay until the last mapping goes.
void delete_when_unused(const std::filesystem::path& path) {
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_HIDDEN);
  open_file(path, DELETE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
}

/// A file that is mapped or open cannot be replaced, but it can be renamed. So it steps aside, and comes back if the
/// new one cannot take its place.
std::error_code replace_file(const std::filesystem::path& target, const std::filesystem::path& replacement) {
  if (move_file(replacement, target, MOVEFILE_REPLACE_EXISTING)) return {};
  const std::error_code refusal = last_error();
  const DWORD attributes = GetFileAttributesW(target.c_str());  // all are set if there is no such file
  if ((attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) != 0) return refusal;

  const std::filesystem::path aside = temporary_name_for(target);
  if (!move_file(target, aside)) return refusal;
  if (!move_file(replacement, target)) {
    const std::error_code cause = last_error();
    if (move_file(aside, target)) return cause;
    fail_to("put back the file that is now", aside, last_error());
  }
  delete_when_unused(aside);
  return {};
}

}  // namespace

bool can_reserve(std::size_t size) noexcept {
  void* const start = VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_NOACCESS);
  return start != nullptr && VirtualFree(start, 0, MEM_RELEASE);
}

bool FileHandle::close() noexcept {
  return raw_ == none || CloseHandle(reinterpret_cast<HANDLE>(std::exchange(raw_, none)));
}

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), handle_(open_file(path, GENERIC_READ, OPEN_EXISTING)) {
  if (!handle_) fail_to("open", path, last_error());
}

// The handle bypasses the C runtime, and with it the translation of line ends.
InputFile InputFile::standard_input() {
  HANDLE copy = nullptr;
  if (!DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE), GetCurrentProcess(), &copy, 0, FALSE,
                       DUPLICATE_SAME_ACCESS)) {
    fail_to("read", {}, last_error());
  }
  return InputFile(FileHandle(reinterpret_cast<std::intptr_t>(copy)));
}

std::optional<FileVersion> InputFile::version() const {
  if (GetFileType(native(handle_)) != FILE_TYPE_DISK) return {};
  BY_HANDLE_FILE_INFORMATION info{};
  LARGE_INTEGER position{};
  if (!GetFileInformationByHandle(native(handle_), &info) ||
      !SetFilePointerEx(native(handle_), LARGE_INTEGER{}, &position, FILE_CURRENT)) {
    return {};  // some handles, such as Wine's for a redirected input, can only be read through
  }
  if (position.QuadPart != 0) return {};
  const FILETIME modified = info.ftLastWriteTime;
  return FileVersion{join(info.nFileSizeHigh, info.nFileSizeLow), info.dwVolumeSerialNumber,
                     join(info.nFileIndexHigh, info.nFileIndexLow),
                     static_cast<std::int64_t>(join(modified.dwHighDateTime, modified.dwLowDateTime))};
}

std::optional<Buffer> InputFile::map(std::uint64_t size) const {
  if (!has_room_to_map(size)) return {};
  const auto length = static_cast<std::size_t>(size);
  const HANDLE section = CreateFileMappingW(native(handle_), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (section == nullptr) return {};
  void* const start = MapViewOfFile(section, FILE_MAP_READ, 0, 0, length);
  CloseHandle(section);
  if (start == nullptr) return {};
  std::shared_ptr<void> owner(start, [](void* view) { UnmapViewOfFile(view); });
  return Buffer({static_cast<const std::byte*>(start), length}, std::move(owner));
}

std::size_t InputFile::read(std::span<std::byte> destination) const {
  return read_some(handle_, path_, destination, nullptr);
}

std::size_t InputFile::read_at(std::uint64_t offset, std::span<std::byte> destination) const {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return read_some(handle_, path_, destination, &position);
}

// Unlocking pages that are not locked takes them out of the working set.
void drop_mapped_pages(ByteSpan bytes) noexcept { VirtualUnlock(const_cast<std::byte*>(bytes.data()), bytes.size()); }

PendingFile::PendingFile(std::filesystem::path target) : target_(std::move(target)) {
  handle_ = open_file(target_, GENERIC_WRITE, OPEN_EXISTING);
  is_direct_ = handle_ && GetFileType(native(handle_)) != FILE_TYPE_DISK;
  if (is_direct_) return;
  handle_.close();

  temporary_ = temporary_name_for(target_);
  handle_ = open_file(temporary_, GENERIC_WRITE | DELETE, CREATE_NEW);
  if (!handle_ || !delete_on_close(handle_, true)) {
    const std::error_code cause = last_error();
    if (handle_) discard();
    fail_to("create", target_, cause);
  }
}

void PendingFile::write(ByteSpan bytes) {
  while (!bytes.empty()) {
    DWORD count = 0;
    if (!WriteFile(native(handle_), bytes.data(), transfer_size(bytes.size()), &count, nullptr)) {
      fail_to("write", target_, last_error());
    }
    bytes = bytes.subspan(count);
  }
}

void PendingFile::sync() {
  if (!is_direct_ && !FlushFileBuffers(native(handle_))) fail_to("write", target_, last_error());
}

void PendingFile::commit() {
  if (!(is_direct_ || delete_on_close(handle_, false)) || !handle_.close()) fail_to("write", target_, last_error());
  if (is_direct_) return;
  if (const std::error_code cause = replace_file(target_, temporary_)) fail_to("write", target_, cause);
  temporary_.clear();
}

}  // namespace brine::detail::os

void brine::detail::remove_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const std::filesystem::path aside = os::temporary_name_for(folder);
    if (os::move_file(entry->path(), aside)) os::delete_when_unused(aside);
  }
  std::filesystem::remove_all(folder, failure);
}

#endif
