#pragma once

// Storages whose bytes lie in a Source.

#include <brine/internal/large_memory.hpp>

#include <atomic>
#include <memory>

#include "containers/container.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {

class SourceStorage : public StorageData {
 public:
  using StorageData::StorageData;

  [[nodiscard]] Buffer read(std::uint64_t offset, std::size_t length) const final;
  void read_into(std::uint64_t offset, std::span<std::byte> out) const final;
  [[nodiscard]] bool hold() const override;
  [[nodiscard]] std::optional<pytorch::Position> position() const override;

 private:
  /// Exactly the storage's bytes. Finding them may take a read, which opening a checkpoint must not.
  [[nodiscard]] virtual Source content() const = 0;
};

class MemberStorage : public SourceStorage {
 public:
  MemberStorage(StorageInfo&& description, std::shared_ptr<const ZipArchive> zip, const ZipMember& member)
      : SourceStorage(std::move(description)), zip_(std::move(zip)), member_(&member) {}

  std::string member() const final { return std::string(member_->name); }

 protected:
  std::shared_ptr<const ZipArchive> zip_;
  const ZipMember* member_;
};

class StoredMember final : public MemberStorage {
 public:
  using MemberStorage::MemberStorage;

  bool is_resident() const override { return zip_->source().is_in_memory(); }
  std::optional<std::uint32_t> recorded_crc32() const override {
    return member_->has_crc() ? std::optional(member_->crc) : std::nullopt;
  }

 private:
  Source content() const override {
    if (start_ == 0) start_ = zip_->content_offset(*member_);
    return zip_->source().slice(start_, member_->size);
  }

  mutable std::atomic<std::uint64_t> start_ = 0;  // until the local header is read
};

/// A storage that is all of `content`, whatever size `info` gives. `member` must be static.
[[nodiscard]] pytorch::Storage range_storage(StorageInfo info, Source content, std::string_view member = {});

/// Makes the storages of an archive, one for each member. In a zip, that takes no read.
class FolderStorages {
 public:
  FolderStorages(Folder archive, bool is_big_endian, Opening& opening);

  /// A missing member is an error.
  [[nodiscard]] std::uint64_t size_of(std::string_view member);
  /// `info` must have the size of the member, and agree with any earlier one for it.
  [[nodiscard]] pytorch::Storage storage(std::string_view member, StorageInfo&& info);
  /// For a `ResolveId`: the storage that lies in the member `folder` + key + `suffix`.
  [[nodiscard]] std::optional<Native> resolve(Value id, std::string_view folder, std::string_view suffix = {});

 private:
  /// The position of a member: in the zip, or else in `files_`.
  std::size_t find(std::string_view member);
  [[nodiscard]] std::uint64_t size_at(std::size_t position) const;

  Folder archive_;
  bool is_big_endian_;
  Opening* opening_;
  std::shared_ptr<const ZipArchive> zip_;
  LargeVector<std::optional<pytorch::Storage>> made_;  // by position
  Batches<StoredMember> stored_;  // they hold nothing but the zip, so one may as well keep the others alive
  std::vector<Source> files_;
  std::map<std::string, std::size_t, std::less<>> positions_;
  std::string member_;  // these two are kept, to spare each lookup an allocation
  std::string name_;
  std::size_t next_ = 0;  // the position after the member that was found last
};

}  // namespace brine::detail
