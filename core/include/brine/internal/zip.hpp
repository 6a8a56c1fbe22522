#pragma once

#include <brine/detail/budget.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/large_memory.hpp>
#include <brine/source.hpp>

#include <cstdint>
#include <forward_list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brine::detail {

/// Runs `action`, and names an archive's member in an `Error` that it throws.
template <class Action>
decltype(auto) in_member(std::string_view name, Action&& action) {
  return located([&] { return Location{.member = std::string(name)}; }, action);
}

struct Packed;
class RecentContents;

/// A file in a zip, as the central directory describes it.
struct ZipMember {
  std::string_view name;  ///< With `/` for `\`. It is a string, never a path.
  std::uint64_t start;    ///< Of its local header.
  std::uint64_t end;      ///< Where the next member, or the directory, starts.
  std::uint64_t packed_size;
  std::uint64_t size;
  std::uint32_t crc;
  std::uint16_t method;
  bool is_encrypted;

  [[nodiscard]] bool is_stored() const noexcept { return method == 0; }
  /// PyTorch writes 0 when it is told to compute no CRCs.
  [[nodiscard]] bool has_crc() const noexcept { return crc != 0; }
};

/// The index of a zip. Opening reads only the central directory; a local header is read when its member is.
/// It is safe to use from many threads. Errors name the member.
class ZipArchive {
 public:
  /// Members that overlap, lie outside the file or share a name are refused. `limits` are fixed for the input.
  ZipArchive(Source source, const Limits& limits);

  /// In directory order, without folders and what desktop tools add, such as `__MACOSX/`.
  [[nodiscard]] std::span<const ZipMember> members() const noexcept { return members_; }
  [[nodiscard]] const ZipMember* find(std::string_view name) const noexcept;
  [[nodiscard]] const Source& source() const noexcept { return source_; }
  /// What follows the archive's last record.
  [[nodiscard]] Source rest() const { return source_.slice(archive_size_, source_.size() - archive_size_); }
  /// What its compressed members claim to hold in all.
  [[nodiscard]] std::uint64_t unpacked_size() const noexcept;

  /// Where in the source the bytes of a member start, packed or not. It reads the local header.
  [[nodiscard]] std::uint64_t content_offset(const ZipMember& member) const;
  /// A stored member as a slice of the source, unread. A compressed one is unpacked as it is read, in bounded memory,
  /// and its CRC is checked before any of it is handed out.
  [[nodiscard]] Source open(const ZipMember& member) const;
  /// Up to `size` bytes from the start of the content. No checksum covers them unless they are all of it.
  [[nodiscard]] Buffer read_start(const ZipMember& member, std::size_t size) const;
  /// The whole content, with its CRC checked.
  [[nodiscard]] Buffer read(const ZipMember& member) const;
  /// Checks every member in bounded memory, and returns how many have a CRC.
  std::size_t verify() const;

 private:
  void index_names();
  [[nodiscard]] std::size_t slot_for(std::string_view name) const noexcept;
  [[nodiscard]] Source extent_of(const ZipMember& member) const;
  /// Charges for the member too.
  [[nodiscard]] Packed packed_content(const ZipMember& member, Source bytes) const;
  void charge_for(const ZipMember& member) const;

  Source source_;
  Limits limits_;
  std::uint64_t archive_size_ = 0;
  Buffer directory_;
  std::forward_list<std::string> respelled_names_;
  LargeVector<ZipMember> members_;
  std::vector<std::uint32_t> slots_;  // a hash table of positions in `members_`, counted from 1

  std::shared_ptr<RecentContents> recent_;
  mutable std::mutex budget_mutex_;
  mutable std::uint64_t unpacked_ = 0;
  mutable std::uint64_t work_ = 0;
  mutable std::vector<bool> is_charged_;  // unpacking a member again costs no more
};

}  // namespace brine::detail
