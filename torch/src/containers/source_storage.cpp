#include "containers/source_storage.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>

#include <mutex>

#include "containers/storage_id.hpp"

namespace brine::detail {
namespace {

class RangeStorage final : public SourceStorage {
 public:
  RangeStorage(StorageInfo&& description, Source content, std::string_view member)
      : SourceStorage(std::move(description)), content_(std::move(content)), member_(member) {}

  bool is_resident() const override { return content_.is_in_memory(); }
  std::string member() const override { return std::string(member_); }

 private:
  Source content() const override { return content_; }

  Source content_;
  std::string_view member_;
};

/// Unpacking checks the CRC, which leaves none to record.
class CompressedMember final : public MemberStorage {
 public:
  using MemberStorage::MemberStorage;

  bool is_resident() const override { return false; }
  bool hold() const override { return false; }
  std::optional<pytorch::Position> position() const override { return {}; }

 private:
  Source content() const override {
    const std::scoped_lock lock(mutex_);
    if (!content_) content_ = zip_->open(*member_);
    return *content_;
  }

  mutable std::mutex mutex_;
  mutable std::optional<Source> content_;
};

}  // namespace

Buffer SourceStorage::read(std::uint64_t offset, std::size_t length) const { return content().read(offset, length); }

void SourceStorage::read_into(std::uint64_t offset, std::span<std::byte> out) const {
  content().read_into(offset, out);
}

bool SourceStorage::hold() const { return is_resident() || Sources::held(content()).has_value(); }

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
    : archive_(std::move(archive)), is_big_endian_(is_big_endian), opening_(&opening), zip_(Folders::zip_of(archive_)) {
  if (!zip_) return;
  opening.budget().work().spend(zip_->members().size(), sizeof(made_[0]));
  made_.resize(zip_->members().size());
}

std::size_t FolderStorages::find(std::string_view member) {
  name_.assign(Folders::prefix_of(archive_)).append(member);
  if (zip_) {
    // Most pickles name their storages in the order of the archive, and a look at the next member misses no cache.
    const std::span<const ZipMember> members = zip_->members();
    const bool is_next = next_ < members.size() && members[next_].name == name_;
    if (const ZipMember* const found = is_next ? &members[next_] : zip_->find(name_)) {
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
  return zip_ ? zip_->members()[position].size : files_[position].size();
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
  if (!zip_) {
    made = range_storage(std::move(info), files_[position]);
  } else if (const ZipMember& found = zip_->members()[position]; found.is_stored()) {
    made = make_storage(stored_.make(std::move(info), zip_, found));
  } else {
    made = make_storage(std::make_shared<CompressedMember>(std::move(info), zip_, found));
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
