#include <brine/buffer.hpp>
#include <brine/internal/fail.hpp>

namespace brine {

Buffer::Buffer(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  bytes_ = bytes_of(*owner);
  owner_ = std::move(owner);
}

Buffer::Buffer(std::vector<std::byte> bytes) {
  auto owner = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
  bytes_ = *owner;
  owner_ = std::move(owner);
}

Buffer Buffer::copy(ByteSpan bytes) { return std::vector<std::byte>(bytes.begin(), bytes.end()); }

Buffer Buffer::slice(std::size_t offset, std::size_t length) const {
  if (length == std::dynamic_extent && offset <= size()) length = size() - offset;
  if (offset > size() || length > size() - offset) {
    detail::fail(ErrorCode::truncated, "the input is truncated: it has {} bytes, too few for a range from byte {}",
                 size(), offset);
  }
  return {bytes_.subspan(offset, length), owner_};
}

}  // namespace brine
