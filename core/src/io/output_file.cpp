#include <brine/internal/fail.hpp>
#include <brine/internal/output_file.hpp>

#include "os/files.hpp"

namespace brine::detail {
namespace {

constexpr std::size_t gather_size = 256U << 10U;

/// Writing to a symbolic link replaces the file that it leads to, not the link.
std::filesystem::path through_links(std::filesystem::path path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40;
  std::error_code failure;
  if (fs::is_other(path, failure)) return path;  // /dev/stdout may lead to a pipe, which has no path
  for (int links = 0; fs::is_symlink(path, failure); ++links) {
    const fs::path next = fs::read_symlink(path, failure);
    if (links == most_links) failure = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    if (failure) os::fail_to("create", path, failure);
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) {
  if (path.empty()) fail(ErrorCode::io, "cannot create a file whose name is empty");
  file_ = std::make_unique<os::PendingFile>(through_links(path));
}

OutputFile::~OutputFile() = default;

void OutputFile::write(ByteSpan bytes) {
  if (gathered_.size() + bytes.size() > gather_size) flush();
  if (bytes.size() >= gather_size) {
    file_->write(bytes);
  } else {
    gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
  }
}

void OutputFile::flush() {
  file_->write(gathered_);
  gathered_.clear();
}

void OutputFile::commit(Sync sync) {
  flush();
  if (sync == Sync::always || file_->would_replace()) file_->sync();
  file_->commit();
}

}  // namespace brine::detail
