#pragma once

// From one file to another, as `brine convert` does.

#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/save.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace brine::pytorch {

struct ConvertOptions {
  /// For reading the input. Its limits hold for the whole conversion, in place of those in `save`.
  LoadOptions load{};
  /// By default, what `find_output_format` gives for the output's extension.
  std::optional<Format> format{};
  Listing listing = Listing::state_dict;
  /// Picks and renames the tensors to write. With it, or with `Listing::all`, the output is a flat state dict. If it
  /// picks none, the error is `ErrorCode::not_found`.
  std::function<StateDict(const StateDict&)> select{};
  SaveOptions save{};
  /// For a pickle; by default, that of `DumpOptions`.
  std::optional<int> protocol{};
  /// How to read the input, if it is given as a path.
  FileAccess access = FileAccess::map;
  /// Takes only the tensors under this key, as `Checkpoint::state_dict_under` does. It applies before `select`.
  std::optional<std::string> under{};
  /// Paths to remove, as by Python's `del`. In a PyTorch zip or a pickle, all else stays as it is, classes included.
  std::vector<std::string> drop{};
  /// Leaves every class in a PyTorch zip, also when nothing is dropped.
  bool keep_classes = false;
  /// Writes a flat state dict as by `save_shards`. An output with no known extension is then the folder to write into.
  std::optional<std::uint64_t> max_shard_size{};
  /// For a pickle: as `DumpOptions::respell`.
  bool respell = false;
};

struct ConvertReport {
  std::size_t tensors = 0;  ///< How many names were written.
  std::size_t hidden = 0;   ///< As `StateDict::hidden`.
  /// A sentence for each other way in which the output differs from the input. They may quote the input as it is.
  std::vector<std::string> notes;
  std::vector<std::filesystem::path> files{};  ///< Those that were written.
};

/// The format that an extension stands for, with or without its dot: pt, pth, bin or ckpt; safetensors; npy; npz; pkl
/// or pickle.
[[nodiscard]] std::optional<Format> find_output_format(std::string_view extension) noexcept;

/// Writes `output` whole or not at all; it may be the input. A PyTorch zip keeps the input's nesting and plain values,
/// but no class that `weights_only=True` refuses: see docs/writing.md. A pickle keeps everything, and can only be made
/// of what `load_file` reads. An option that does not apply to the format is `ErrorCode::invalid_argument`.
ConvertReport convert_file(const std::filesystem::path& input, const std::filesystem::path& output,
                           const ConvertOptions& options = {});
ConvertReport convert_file(const Source& input, const std::filesystem::path& output,
                           const ConvertOptions& options = {});

/// The same into a stream, for which you must set `ConvertOptions::format`. After an error, the stream may have
/// received a part of the output.
ConvertReport convert_file(const std::filesystem::path& input, const Writer& output, const ConvertOptions& options);
ConvertReport convert_file(const Source& input, const Writer& output, const ConvertOptions& options);

}  // namespace brine::pytorch
