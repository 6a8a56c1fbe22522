#pragma once

// Checkpoints that span several files.

#include <brine/internal/shared_limits.hpp>

#include <filesystem>
#include <map>

#include "containers/container.hpp"

namespace brine::detail {

template <class Action>
decltype(auto) in_file(std::string_view name, Action&& action) {
  return located([&] { return Location{.file = std::string(name)}; }, action);
}

/// The file in `folder` at which to start reading.
[[nodiscard]] std::filesystem::path main_file_of(const std::filesystem::path& folder);

[[nodiscard]] pytorch::OpenSibling siblings_of(const std::filesystem::path& file, FileAccess access);

/// A range of a file that is a whole checkpoint by itself.
struct Part {
  std::string_view file;
  Source content;
};

/// The files that an index names, and the checkpoints in them.
class Parts {
 public:
  /// `limits` are the caller's own, which grow with each file.
  Parts(pytorch::OpenSibling open, const Limits& limits, std::uint64_t index_size)
      : open_(std::move(open)), limits_(limits), total_size_(index_size) {}

  /// All of a file, which is opened once however it is spelled. A name that leaves the folder is refused.
  /// The name in the result lives as long as this object.
  [[nodiscard]] Part file(std::string_view name);
  /// Fixed for the index and the files opened so far.
  [[nodiscard]] Limits limits() const noexcept { return limits_.for_input(total_size_); }

  struct Opened {
    std::vector<Document> documents;  ///< One for each part.
    Verifier verify;
  };
  [[nodiscard]] Opened read(std::span<const Part> parts, const Loader& loader) const;

 private:
  pytorch::OpenSibling open_;
  Limits limits_;
  std::uint64_t total_size_;
  std::map<std::string, Source> files_;
};

/// A Hugging Face index: `{"weight_map": {tensor name: file}}`.
[[nodiscard]] Container read_shards(const Source& index, Parts& parts, const Loader& loader);

/// Whether a pickle is the `.metadata` of a distributed checkpoint.
[[nodiscard]] bool is_distributed_metadata(Value root) noexcept;
[[nodiscard]] Container read_distributed(Value metadata, Parts& parts, const Loader& loader);

}  // namespace brine::detail
