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
  /// `Format::pytorch_zip`, `Format::safetensors` or `Format::pickle`. By default, what the output's extension stands
  /// for: .pt, .pth, .bin or .ckpt; .safetensors; .pkl or .pickle.
  std::optional<Format> format{};
  Listing listing = Listing::state_dict;
  /// Picks and renames the tensors to write. With it, or with `Listing::all`, the output is a flat state dict.
  /// To pick none is `ErrorCode::not_found`.
  std::function<StateDict(const StateDict&)> select{};
  SaveOptions save{};
  /// For a pickle; by default, that of `DumpOptions`.
  std::optional<int> protocol{};
  /// How an input that is given by its path is reached.
  FileAccess access = FileAccess::map;
};

struct ConvertReport {
  std::size_t tensors = 0;  ///< How many names were written.
  std::size_t hidden = 0;   ///< As `StateDict::hidden`.
  /// A sentence for each other way in which the output differs from the input. They may quote the input as it is.
  std::vector<std::string> notes;
};

/// Writes `output` whole or not at all; it may be the input. A PyTorch zip keeps the input's nesting and plain values,
/// but no class that `weights_only=True` refuses: see docs/writing.md. A pickle keeps everything, and can only be made
/// of what `load_file` reads. An option that does not apply to the format is `ErrorCode::invalid_argument`.
ConvertReport convert_file(const std::filesystem::path& input, const std::filesystem::path& output,
                           const ConvertOptions& options = {});
ConvertReport convert_file(const Source& input, const std::filesystem::path& output,
                           const ConvertOptions& options = {});

}  // namespace brine::pytorch
