#pragma once

#include <brine/buffer.hpp>

#include <filesystem>
#include <memory>
#include <vector>

namespace brine::detail {

namespace os {
class PendingFile;
}

/// When a file reaches the disk before it gets its name, so that a power failure leaves the old file or the new one.
enum class Sync {
  if_replacing,
  always,  ///< For a file that will be renamed over another later.
};

/// A file that appears under its name whole or not at all. Until `commit`, a file already there is untouched, so it
/// may be the input. A pipe or device cannot be replaced, and is written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Discards what was not committed.
  ~OutputFile();

  /// Small writes are gathered; large ones go straight to the file.
  void write(ByteSpan bytes);
  /// `write` as a function, valid while this file lives.
  [[nodiscard]] Writer writer() {
    return [this](ByteSpan bytes) { write(bytes); };
  }
  void commit(Sync sync = Sync::if_replacing);

 private:
  void flush();

  std::unique_ptr<os::PendingFile> file_;
  std::vector<std::byte> gathered_;
};

}  // namespace brine::detail
