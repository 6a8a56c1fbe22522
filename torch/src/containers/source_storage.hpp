#pragma once

// Storages whose bytes lie in a Source.

#include <brine/internal/zip.hpp>
#include <brine/source.hpp>

#include <memory>

#include "tensor/storage_data.hpp"

namespace brine::detail {

class SourceStorage : public StorageData {
 public:
  using StorageData::StorageData;

  [[nodiscard]] Buffer read(std::uint64_t offset, std::size_t length) const final;
  void read_into(std::uint64_t offset, std::span<std::byte> out) const final;
  [[nodiscard]] std::optional<pytorch::Position> position() const override;

 private:
  /// Exactly the storage's bytes. Finding them may take a read, which opening a checkpoint must not.
  [[nodiscard]] virtual Source content() const = 0;
};

/// A storage that is all of `content`, whatever size `info` gives. `member` must be static.
[[nodiscard]] pytorch::Storage range_storage(StorageInfo info, Source content, std::string_view member = {});

/// Makes the storages of one zip, one for each member.
class ZipStorages {
 public:
  ZipStorages(std::shared_ptr<const ZipArchive> zip, bool is_big_endian);

  /// The member that holds a storage. A missing one is an error.
  [[nodiscard]] const ZipMember& member(std::string_view folder, std::string_view key);
  /// `info` must have the size of the member, and agree with any earlier one for it.
  [[nodiscard]] pytorch::Storage storage(const ZipMember& member, StorageInfo&& info);

  struct Shared;

 private:
  std::shared_ptr<Shared> shared_;
  bool is_big_endian_;
  std::vector<std::optional<pytorch::Storage>> made_;  // by the position of the member
  std::string name_;                                   // kept, to spare each lookup an allocation
  std::size_t next_ = 0;                               // the position after the member that was found last
};

}  // namespace brine::detail
