#include "containers/source_storage.hpp"

#include <brine/internal/fail.hpp>

#include <mutex>

#include "containers/storage_id.hpp"

namespace brine::detail {

struct FolderStorages::Shared {
  std::shared_ptr<const ZipArchive> zip;
  std::mutex mutex{};
  std::shared_ptr<const Source> last_unpacked{};
};

namespace {

class RangeStorage final : public SourceStorage {
 public:
  RangeStorage(StorageInfo description, Source content, std::string_view member)
      : SourceStorage(std::move(description)), content_(std::move(content)), member_(member) {}

  bool is_resident() const override { return content_.is_in_memory(); }
  std::string member() const override { return std::string(member_); }

 private:
  Source content() const override { return content_; }

  Source content_;
  std::string_view member_;
};

class MemberStorage : public SourceStorage {
 public:
  MemberStorage(StorageInfo&& description, std::shared_ptr<FolderStorages::Shared> shared, const ZipMember& member)
      : SourceStorage(std::move(description)), shared_(std::move(shared)), member_(&member) {}

  std::string member() const final { return std::string(member_->name); }

 protected:
  std::shared_ptr<FolderStorages::Shared> shared_;
  const ZipMember* member_;
};

class StoredMember final : public MemberStorage {
 public:
  using MemberStorage::MemberStorage;

  bool is_resident() const override { return shared_->zip->source().is_in_memory(); }
  std::optional<std::uint32_t> recorded_crc32() const override {
    return member_->has_crc() ? std::optional(member_->crc) : std::nullopt;
  }

 private:
  Source content() const override {
    if (start_ == 0) start_ = shared_->zip->content_offset(*member_);
    return shared_->zip->source().slice(start_, member_->size);
  }

  mutable std::atomic<std::uint64_t> start_ = 0;  // until the local header is read
};

/// Only the member unpacked last is kept, so one pass over a checkpoint holds one storage at a time. A member that is
/// needed again after that stays for good, so that no order of reads unpacks it more than twice.
/// Unpacking checks the CRC, which leaves none to record.
class CompressedMember final : public MemberStorage {
 public:
  using MemberStorage::MemberStorage;

  bool is_resident() const override { return false; }
  std::optional<pytorch::Position> position() const override { return {}; }

 private:
  Source content() const override {
    const std::scoped_lock own(mutex_);
    std::shared_ptr<const Source> unpacked = recent_.lock();
    if (unpacked) return *unpacked;

    unpacked = std::make_shared<const Source>(shared_->zip->open(*member_));
    recent_ = unpacked;
    const std::scoped_lock shared(shared_->mutex);
    (std::exchange(was_unpacked_, true) ? kept_ : shared_->last_unpacked) = unpacked;
    return *unpacked;
  }

  mutable std::mutex mutex_;
  mutable std::weak_ptr<const Source> recent_;
  mutable std::shared_ptr<const Source> kept_;
  mutable bool was_unpacked_ = false;
};

}  // namespace

Buffer SourceStorage::read(std::uint64_t offset, std::size_t length) const { return content().read(offset, length); }

void SourceStorage::read_into(std::uint64_t offset, std::span<std::byte> out) const {
  content().read_into(offset, out);
}

std::optional<pytorch::Position> SourceStorage::position() const {
  const Source bytes = content();
  const std::optional<std::uint64_t> offset = bytes.offset();
  if (!offset) return {};
  return pytorch::Position{bytes.path(), *offset};
}

pytorch::Storage range_storage(StorageInfo info, Source content, std::string_view member) {
  info.size_bytes = content.size();
  return make_storage(std::make_shared<RangeStorage>(std::move(info), std::move(content), member));
}

FolderStorages::FolderStorages(Folder archive, bool is_big_endian, Opening& opening)
    : archive_(std::move(archive)),
      is_big_endian_(is_big_endian),
      opening_(&opening),
      shared_(std::make_shared<Shared>()) {
  shared_->zip = Folders::zip_of(archive_);
  if (!shared_->zip) return;
  opening.budget().work().spend(shared_->zip->members().size(), sizeof(made_[0]));
  made_.resize(shared_->zip->members().size());
}

std::size_t FolderStorages::find(std::string_view member) {
  name_.assign(Folders::prefix_of(archive_)).append(member);
  if (shared_->zip) {
    // Most pickles name their storages in the order of the archive, and a look at the next member misses no cache.
    const std::span<const ZipMember> members = shared_->zip->members();
    const bool is_next = next_ < members.size() && members[next_].name == name_;
    if (const ZipMember* const found = is_next ? &members[next_] : shared_->zip->find(name_)) {
      next_ = found - members.data() + 1;
      return next_ - 1;
    }
  } else if (const auto known = positions_.find(member); known != positions_.end()) {
    return known->second;
  } else if (archive_.contains(member)) {
    files_.push_back(opening_->open(archive_, member));
    made_.emplace_back();
    return positions_[std::string(member)] = files_.size() - 1;
  }
  fail(ErrorCode::malformed, "a storage is missing: the archive has no member '{}'", name_);
}

std::uint64_t FolderStorages::size_at(std::size_t position) const {
  return shared_->zip ? shared_->zip->members()[position].size : files_[position].size();
}

std::uint64_t FolderStorages::size_of(std::string_view member) { return size_at(find(member)); }

pytorch::Storage FolderStorages::storage(std::string_view member, StorageInfo&& info) {
  const std::size_t position = find(member);
  const std::uint64_t size = size_at(position);
  // TorchScript rounds the count down if the storage is no whole number of elements.
  if (size < info.size_bytes || size - info.size_bytes >= item_size(info.dtype)) {
    fail(size < info.size_bytes ? ErrorCode::truncated : ErrorCode::malformed,
         "a storage of {} should have {} bytes, but its member '{}' has {}", name_of(info.dtype), info.size_bytes,
         name_, size);
  }
  info.size_bytes = size;
  info.is_big_endian = is_big_endian_;

  std::optional<pytorch::Storage>& made = made_[position];
  if (made) return redeclared(*made, std::move(info));
  if (!shared_->zip) {
    made = range_storage(std::move(info), files_[position]);
  } else if (const ZipMember& found = shared_->zip->members()[position]; found.is_stored()) {
    made = make_storage(std::make_shared<StoredMember>(std::move(info), shared_, found));
  } else {
    made = make_storage(std::make_shared<CompressedMember>(std::move(info), shared_, found));
  }
  return *made;
}

std::optional<Native> FolderStorages::resolve(Value id, std::string_view folder, std::string_view suffix) {
  std::optional<StorageId> parsed = parse_storage_id(id, opening_->limits(), opening_->budget().memory());
  if (!parsed) return {};
  if (!parsed->view.is_none()) fail(ErrorCode::malformed, "a storage in a zip checkpoint cannot be a view");
  member_.assign(folder).append(parsed->info.key).append(suffix);
  // TorchScript gives the storage of a meta tensor its count, and an empty member.
  if (parsed->info.device == "meta" && size_of(member_) == 0) parsed->info.size_bytes = 0;
  if (parsed->is_known) return storage(member_, std::move(parsed->info));
  find(member_);
  return Native{};
}

}  // namespace brine::detail
