#pragma once

#include <brine/internal/zip_writer.hpp>
#include <brine/source.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace brine::test {

using Members = std::vector<std::pair<std::string, std::string>>;

inline std::string zip_of(const Members& members) {
  std::string zip;
  detail::ZipWriter writer([&](ByteSpan bytes) { zip += chars_of(bytes); });
  for (const auto& [name, content] : members) writer.add(name, bytes_of(content));
  writer.finish();
  return zip;
}

/// Serves bytes through `read_at`, as object storage would, and counts what is asked for.
class RemoteFile {
 public:
  explicit RemoteFile(std::string content) : content_(std::move(content)) {}

  [[nodiscard]] Source source() {
    return {content_.size(), [this](std::uint64_t offset, std::span<std::byte> out) {
              ++reads;
              bytes_read += out.size();
              std::ranges::copy(bytes_of(content_).subspan(offset, out.size()), out.begin());
            }};
  }

  std::size_t reads = 0;
  std::size_t bytes_read = 0;

 private:
  std::string content_;
};

}  // namespace brine::test
