// The public functions that write tensors. Each makes the budget of its operation.

#include <brine/internal/entry_point.hpp>
#include <brine/internal/output_file.hpp>

#include "write/formats.hpp"

namespace brine::detail {

WriteFile plan_file(Format format, const pytorch::StateDict& tensors, Saving& saving) {
  switch (format) {
    case Format::safetensors: return plan_safetensors(tensors, saving);
    case Format::npy: return plan_npy(tensors, saving);
    case Format::npz: return plan_npz(tensors, saving);
    default: return plan_state_dict(tensors, saving);
  }
}

void write_whole_file(const std::filesystem::path& path, const WriteFile& write) {
  OutputFile file(path);
  write(file.writer());
  file.commit();
}

}  // namespace brine::detail

namespace brine::pytorch {
namespace {

/// The input is taken to be the graph, if there is one, the names, and the storages that have been met so far.
void with_saving(Value root, const StateDict& tensors, Format format, const SaveOptions& options,
                 const std::function<void(detail::Saving&)>& write) {
  detail::check_options(options, format);
  std::optional<detail::Saving> saving;
  std::optional<std::uint64_t> described;
  detail::Budget budget = detail::EntryPoint::budget(options.limits, [&] {
    if (!described) {
      described = detail::pickled_size(root);
      for (const NamedTensor& entry : tensors) *described += entry.name.size() + detail::price::node;
    }
    return detail::add_saturating(*described, saving ? saving->transfer().stored_bytes() : 0);
  });
  write(saving.emplace(tensors, options, budget));
}

void save_as(Format format, const StateDict& tensors, const Writer& output, const SaveOptions& options) {
  with_saving(Value(), tensors, format, options, [&](detail::Saving& saving) {
    const detail::WriteFile write = detail::plan_file(format, saving.tensors(), saving);
    saving.run(format, [&] { write(output); });
  });
}

void check_zip_name(const std::filesystem::path& path) {
  if (path.extension() != ".safetensors") return;
  throw Error(ErrorCode::invalid_argument, "a PyTorch zip cannot be named .safetensors: save it as safetensors");
}

}  // namespace

Dict make_state_dict(Builder& builder, const StateDict& tensors) {
  const Dict dict = builder.ordered_dict();
  for (const auto& [name, tensor] : tensors) builder.set_item(dict, name, make_tensor(builder, tensor));
  return dict;
}

void save(Value root, const Writer& output, const SaveOptions& options) {
  if (!options.dtype_pattern.empty()) {
    throw Error(ErrorCode::invalid_argument, "the tensors of a graph have no names for dtype_pattern to match");
  }
  with_saving(root, {}, Format::pytorch_zip, options, [&](detail::Saving& saving) {
    const detail::WriteFile write = detail::plan_checkpoint(root, saving);
    saving.run(Format::pytorch_zip, [&] { write(output); });
  });
}

void save(Value root, const std::filesystem::path& path, const SaveOptions& options) {
  check_zip_name(path);
  detail::write_whole_file(path, [&](const Writer& output) { save(root, output, options); });
}

void save(const StateDict& tensors, const Writer& output, const SaveOptions& options) {
  save_as(Format::pytorch_zip, tensors, output, options);
}

void save(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options) {
  check_zip_name(path);
  detail::write_whole_file(path, [&](const Writer& output) { save(tensors, output, options); });
}

void save_safetensors(const StateDict& tensors, const Writer& output, const SaveOptions& options) {
  save_as(Format::safetensors, tensors, output, options);
}

void save_safetensors(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options) {
  detail::write_whole_file(path, [&](const Writer& output) { save_safetensors(tensors, output, options); });
}

void save_npy(const Tensor& tensor, const Writer& output, const SaveOptions& options) {
  save_as(Format::npy, StateDict({{"tensor", tensor}}), output, options);
}

void save_npy(const Tensor& tensor, const std::filesystem::path& path, const SaveOptions& options) {
  detail::write_whole_file(path, [&](const Writer& output) { save_npy(tensor, output, options); });
}

void save_npz(const StateDict& tensors, const Writer& output, const SaveOptions& options) {
  save_as(Format::npz, tensors, output, options);
}

void save_npz(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options) {
  detail::write_whole_file(path, [&](const Writer& output) { save_npz(tensors, output, options); });
}

std::vector<std::filesystem::path> save_shards(const StateDict& tensors, const std::filesystem::path& path,
                                               std::uint64_t max_shard_size, const SaveOptions& options) {
  const Format format = path.extension() == ".safetensors" ? Format::safetensors : Format::pytorch_zip;
  std::vector<std::filesystem::path> files;
  with_saving(Value(), tensors, format, options,
              [&](detail::Saving& saving) { files = detail::write_shards(path, format, max_shard_size, saving); });
  return files;
}

}  // namespace brine::pytorch
