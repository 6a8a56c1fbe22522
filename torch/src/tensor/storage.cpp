#include <brine/detail/sizes.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>

#include "tensor/access.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

class MemoryStorage final : public StorageData {
 public:
  MemoryStorage(StorageInfo&& description, Buffer bytes)
      : StorageData(std::move(description)), bytes_(std::move(bytes)) {}

  Buffer read(std::uint64_t offset, std::size_t length) const override { return bytes_.slice(offset, length); }
  bool is_resident() const override { return true; }

 private:
  Buffer bytes_;
};

class StorageView final : public StorageData {
 public:
  StorageView(StorageInfo description, pytorch::Storage whole, std::uint64_t start)
      : StorageData(std::move(description)), whole_(std::move(whole)), start_(start) {
    // Views of views would otherwise form a chain as long as the file likes.
    if (const auto* outer = dynamic_cast<const StorageView*>(&data())) {
      start_ += outer->start_;
      whole_ = pytorch::Storage(outer->whole_);
    }
  }

  Buffer read(std::uint64_t offset, std::size_t length) const override { return data().read(start_ + offset, length); }
  void read_into(std::uint64_t offset, std::span<std::byte> out) const override {
    data().read_into(start_ + offset, out);
  }
  bool is_resident() const override { return data().is_resident(); }
  bool hold() const override { return data().hold(); }
  std::string member() const override { return data().member(); }
  void verify_source() const override { whole_.verify(); }
  std::optional<pytorch::Position> position() const override {
    auto position = data().position();
    if (position) position->offset += start_;
    return position;
  }

 private:
  const StorageData& data() const noexcept { return TensorAccess::data(whole_); }

  pytorch::Storage whole_;
  std::uint64_t start_;
};

}  // namespace

void StorageData::read_into(std::uint64_t offset, std::span<std::byte> out) const {
  const Buffer bytes = read(offset, out.size());
  std::ranges::copy(bytes.bytes(), out.begin());
}

pytorch::Storage make_storage(std::shared_ptr<const StorageData> data) noexcept {
  return TensorAccess::wrap(std::move(data));
}

pytorch::Storage memory_storage(StorageInfo info, Buffer bytes) {
  info.size_bytes = bytes.size();
  return make_storage(std::make_shared<MemoryStorage>(std::move(info), std::move(bytes)));
}

pytorch::Storage storage_view(const pytorch::Storage& whole, std::string key, std::int64_t first, std::int64_t count) {
  StorageInfo info = TensorAccess::data(whole).info;
  const std::size_t width = item_size(info.dtype);
  const auto available = static_cast<std::int64_t>(info.size_bytes / width);
  if (first < 0 || count < 0 || first > available || count > available - first) {
    fail(ErrorCode::malformed, "a view of {} elements from element {} on does not fit storage '{}', which has {}",
         count, first, info.key, available);
  }
  info.key = std::move(key);
  info.size_bytes = count * width;
  return make_storage(std::make_shared<StorageView>(std::move(info), whole, first * width));
}

}  // namespace brine::detail

namespace brine::pytorch {

Storage::Storage(Buffer bytes, DType dtype) : Storage(detail::memory_storage({.dtype = dtype}, std::move(bytes))) {
  if (size_bytes() % item_size(dtype) != 0) {
    detail::fail(ErrorCode::invalid_argument, "{} bytes are no whole number of {} elements", size_bytes(),
                 name_of(dtype));
  }
}

std::string_view Storage::key() const noexcept { return data_->info.key; }
std::string Storage::member() const { return data_->member(); }
std::string_view Storage::device() const noexcept { return data_->info.device; }
DType Storage::dtype() const noexcept { return data_->info.dtype; }
std::uint64_t Storage::size_bytes() const noexcept { return data_->info.size_bytes; }
bool Storage::is_big_endian() const noexcept { return data_->info.is_big_endian; }
std::optional<Position> Storage::position() const { return data_->position(); }
std::optional<std::uint32_t> Storage::recorded_crc32() const { return data_->recorded_crc32(); }

Buffer Storage::bytes(std::uint64_t offset, std::optional<std::uint64_t> length) const {
  if (offset > size_bytes() || length.value_or(0) > size_bytes() - offset) {
    detail::fail(ErrorCode::invalid_argument, "{} bytes at offset {} lie outside a storage of {} bytes",
                 length.value_or(0), offset, size_bytes());
  }
  return detail::located([&] { return Location{.member = member()}; },
                         [&] { return data_->read(offset, detail::to_size(length.value_or(size_bytes() - offset))); });
}

void Storage::verify() const {
  if (data_->is_verified) return;
  data_->verify_source();
  const std::optional<std::uint32_t> recorded = recorded_crc32();
  if (!recorded) return;

  constexpr std::uint64_t piece_bytes = 8U << 20U;
  std::uint32_t crc = 0;
  for (std::uint64_t done = 0; done < size_bytes(); done += piece_bytes) {
    const Buffer piece = bytes(done, std::min(piece_bytes, size_bytes() - done));
    crc = detail::crc32(piece.bytes(), crc);
  }
  if (crc != *recorded) {
    throw Error(
        ErrorCode::checksum,
        fmt::format("the data is damaged: its CRC-32 is {:08x}, but the archive records {:08x}", crc, *recorded),
        {.member = member()});
  }
  data_->is_verified = true;
}

}  // namespace brine::pytorch
