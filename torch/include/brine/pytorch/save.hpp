#pragma once

// Writing checkpoints. Tensor data streams from where it lies, and is checked against the CRCs of its source.
// A path is replaced only once the whole file is written, so it may be the file that the tensors come from.

#include <brine/builder.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace brine::pytorch {

struct SaveOptions {
  /// A floating-point dtype for all floating-point and quantized tensors. The others stay as they are.
  std::optional<DType> dtype{};
  /// Called with the bytes of data written so far: before the first, then every few megabytes. To cancel, throw.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
  ReadOptions read{};
  /// `output` and `work` apply. The size of the input is taken to be that of the tensors' storages.
  Limits limits{};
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

}  // namespace brine::pytorch
