#pragma once

#include <brine/folder.hpp>
#include <brine/format.hpp>
#include <brine/load.hpp>
#include <brine/pytorch/state_dict.hpp>
#include <brine/source.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace brine::detail {
struct CheckpointData;
}

namespace brine::pytorch {

/// Which tensors a state dict lists.
enum class Listing {
  state_dict,  ///< Of a module, those that its `state_dict()` gives.
  all,         ///< Also those that it leaves out: plain attributes, packed weights, TorchScript constants.
};

/// Where a path in a checkpoint leads.
struct PathTarget {
  Value value;  ///< It lives as long as both the checkpoint and `made`.
  /// Holds a tensor that has a name but is no value in the file, such as a component of a nested tensor.
  std::optional<Document> made{};
};

/// An opened file. It is immutable and safe to read from many threads; copies share it.
class Checkpoint {
 public:
  [[nodiscard]] Format format() const noexcept;
  /// What was unpacked to reach that format, outermost first: `Format::gzip` for a `.pt.gz`.
  [[nodiscard]] std::span<const Format> wrappers() const noexcept;

  /// The saved object. Formats with no single pickle give a dict from names to values.
  /// The arrays of a large compressed .npz or .npy are unpacked when this or `document` is first called, which can
  /// throw. A state dict streams them instead.
  [[nodiscard]] Value root() const& { return document().root(); }
  Value root() const&& = delete;  // the value would outlive its checkpoint
  /// The root of a distributed checkpoint has dotted names. This has the same values in the dicts and lists that they
  /// were saved from. For any other format, it is the root.
  [[nodiscard]] Value nested_root() const&;
  Value nested_root() const&& = delete;
  [[nodiscard]] const Document& document() const&;
  const Document& document() const&& = delete;
  /// `root()` with nothing unpacked, for a listing that needs only the names, dtypes and shapes of NumPy arrays.
  /// Never read their elements through it, because those may not be there yet.
  [[nodiscard]] Value outline() const&;
  Value outline() const&& = delete;

  /// Every tensor under its dotted name, in file order. It may outlive the checkpoint.
  [[nodiscard]] StateDict state_dict(Listing listing = Listing::state_dict) const;
  /// As `state_dict(listing).under(key)`, but it looks at nothing outside `key`. Objects elsewhere in the file that
  /// have too many paths then cannot change the names inside.
  [[nodiscard]] StateDict state_dict_under(std::string_view key, Listing listing = Listing::state_dict) const;

  /// As `at_path` from the root, but the path may also be, or start with, any name that `state_dict(Listing::all)`
  /// lists, or the name of a submodule. It may also follow `nested_root()`.
  [[nodiscard]] PathTarget at(std::string_view path) const&;
  PathTarget at(std::string_view path) const&& = delete;

  /// Every global in the pickles that opening reads, once each.
  [[nodiscard]] std::span<const Global> globals() const& noexcept;
  std::span<const Global> globals() const&& = delete;
  /// What a user should be told, a sentence each: which file of a folder was taken, what is damaged, what was not read.
  [[nodiscard]] std::span<const std::string> notes() const& noexcept;
  std::span<const std::string> notes() const&& = delete;
  /// The `__metadata__` of safetensors files, sorted by key. Of several files that have a key, the first counts.
  [[nodiscard]] std::span<const std::pair<std::string, std::string>> metadata() const& noexcept;
  std::span<const std::pair<std::string, std::string>> metadata() const&& = delete;
  /// The bytes that follow its end, unread. If another checkpoint was appended, `open` reads that from them.
  [[nodiscard]] Source rest() const noexcept;
  /// The size of `rest()`.
  [[nodiscard]] std::uint64_t trailing_bytes() const noexcept;
  /// The limits that it was opened with, as fixed numbers for the size of its files.
  [[nodiscard]] const Limits& limits() const noexcept;

  /// Reads every archive member that has a CRC, and returns how many do. A mismatch is `ErrorCode::checksum`.
  /// It also throws the error of a damaged member that opening passed over.
  std::size_t verify() const;

 private:
  explicit Checkpoint(std::shared_ptr<const detail::CheckpointData> data) noexcept : data_(std::move(data)) {}
  friend detail::CheckpointData;

  std::shared_ptr<const detail::CheckpointData> data_;
};

/// Opens any `Format`, recognized by content, and reads no tensor data. `path` may be a folder.
/// The classes in `options` work beside PyTorch's, and take precedence where both have the same name.
[[nodiscard]] Checkpoint open(const std::filesystem::path& path, const LoadOptions& options = {},
                              FileAccess access = FileAccess::map);

/// Opens a file that an index names. The name is relative, has `/` between its parts, and stays inside the folder.
using OpenSibling = std::function<Source(std::string_view name)>;

/// The same for a file's content. An index of shards, or the `.metadata` of a distributed checkpoint, reaches the
/// other files through `siblings`; without it, in the folder of `source.path()`.
[[nodiscard]] Checkpoint open(const Source& source, const LoadOptions& options = {}, const OpenSibling& siblings = {});

/// Opens the model in a folder, or those in its subfolders. The folder must be one that can be listed. Where there is a
/// choice of files, a note tells of it; where the choice is unclear, the error lists the candidates.
[[nodiscard]] Checkpoint open(const Folder& folder, const LoadOptions& options = {});
/// Opens one file of a folder, with any others that it names.
[[nodiscard]] Checkpoint open(const Folder& folder, std::string_view name, const LoadOptions& options = {});

/// The bytes from the start of a file's main pickle, for `disassemble`. It need not be a valid one.
/// A format that has no such pickle is `ErrorCode::unsupported`.
[[nodiscard]] Buffer read_pickle(const Source& source, const Limits& limits = {});

}  // namespace brine::pytorch
