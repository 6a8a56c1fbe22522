#pragma once

// Writing checkpoints. Tensor data streams from where it lies, and is checked against the CRCs of its source.
// A path is replaced only once the whole file is written, so it may be the file that the tensors come from.

#include <brine/builder.hpp>
#include <brine/format.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace brine::pytorch {

struct SaveOptions {
  /// A floating-point dtype for all floating-point and quantized tensors. The others stay as they are.
  std::optional<DType> dtype{};
  /// Called with the bytes of data written so far: before the first, then every few megabytes. To cancel, throw.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
  ReadOptions read{};
  /// `output` and `work` apply. The size of the input is taken to be that of the tensors' storages.
  Limits limits{};
  /// Applies `dtype` only to the names that match this regular expression, and to the tensors that are tied to those.
  std::string dtype_pattern{};
  /// For safetensors. Unless it says otherwise, "format" is "pt".
  std::map<std::string, std::string> metadata{};
  /// For the formats that cannot tie weights: writes each under its first name only.
  bool tied_once = false;
  /// For a PyTorch zip: leaves out the parts of a storage that no tensor uses. That is always done for a state dict
  /// from which tensors were selected.
  bool trim = false;
  /// Called with a sentence for each loss, such as numbers that `dtype` made infinite.
  std::function<void(std::string_view)> note{};
};

/// Writes PyTorch's zip format, as `torch.save` of an `OrderedDict`. It loads with `weights_only=True` and with
/// `mmap=True`. Views, shared storages and sparse, quantized and meta tensors stay what they are; the device is "cpu".
void save(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options = {});
void save(const StateDict& tensors, const Writer& output, const SaveOptions& options = {});

/// The same for any graph: one that was loaded, edited or built. Objects of other classes are written as they are,
/// so `weights_only=True` loads the result only if it allows those classes.
void save(Value root, const std::filesystem::path& path, const SaveOptions& options = {});
void save(Value root, const Writer& output, const SaveOptions& options = {});

/// A value that stands for a tensor, or an `OrderedDict` of them, in a graph that is built for `save`. A plain
/// `dump` writes a tensor as a persistent id, which Python refuses to load.
Value make_tensor(Builder& builder, const Tensor& tensor);
Dict make_state_dict(Builder& builder, const StateDict& tensors);

/// Writes the safetensors format: every tensor dense and row-major, and tied ones once for each name.
/// A tensor that the format cannot hold is an error, before anything is written.
void save_safetensors(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options = {});
void save_safetensors(const StateDict& tensors, const Writer& output, const SaveOptions& options = {});

/// Writes what `numpy.save` and `numpy.savez` do. NumPy has no bfloat16 and no float8, so those need a `dtype`.
void save_npy(const Tensor& tensor, const std::filesystem::path& path, const SaveOptions& options = {});
void save_npy(const Tensor& tensor, const Writer& output, const SaveOptions& options = {});
void save_npz(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options = {});
void save_npz(const StateDict& tensors, const Writer& output, const SaveOptions& options = {});

/// Writes Hugging Face's shards, all or nothing, and returns the files. For "out/model.safetensors" they are
/// "out/model-00001-of-00002.safetensors"... and "out/model.safetensors.index.json", or just that file if one shard
/// holds everything. Any other extension gives PyTorch zips. Earlier files of these forms are removed.
/// A shard has at most `max_shard_size` bytes of data, unless one tensor has more.
std::vector<std::filesystem::path> save_shards(const StateDict& tensors, const std::filesystem::path& path,
                                               std::uint64_t max_shard_size, const SaveOptions& options = {});

}  // namespace brine::pytorch
