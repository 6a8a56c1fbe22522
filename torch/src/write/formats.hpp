#pragma once

// The output formats. Each checks that it can hold the tensors and announces its payloads, before a byte is written.

#include "write/saving.hpp"

namespace brine::detail {

/// `tensors` are those of `saving`, or one shard of them.
[[nodiscard]] WriteFile plan_file(Format format, const pytorch::StateDict& tensors, Saving& saving);

[[nodiscard]] WriteFile plan_safetensors(const pytorch::StateDict& tensors, Saving& saving);
[[nodiscard]] WriteFile plan_npy(const pytorch::StateDict& tensors, Saving& saving);
[[nodiscard]] WriteFile plan_npz(const pytorch::StateDict& tensors, Saving& saving);
[[nodiscard]] WriteFile plan_state_dict(const pytorch::StateDict& tensors, Saving& saving);
/// A PyTorch zip of any graph. `document` is the one that it was loaded as, if that is to be written whole.
[[nodiscard]] WriteFile plan_checkpoint(Value root, Saving& saving, const Document* document = nullptr);

/// Throws if a PyTorch zip cannot hold one of the tensors without its class.
void check_for_checkpoint(const Saving& saving);

/// Writes a file that takes the place of `path` once it is whole.
void write_whole_file(const std::filesystem::path& path, const WriteFile& write);

/// Writes Hugging Face's shards and their index in place of `path`, all or nothing.
/// Returns the files, the index last.
std::vector<std::filesystem::path> write_shards(const std::filesystem::path& path, Format format,
                                                std::uint64_t max_size, Saving& saving);

}  // namespace brine::detail
