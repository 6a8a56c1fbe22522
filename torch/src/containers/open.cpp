// Chooses the reader for a file.

#include <brine/pytorch/classes.hpp>

#include "containers/checkpoint_data.hpp"
#include "containers/parts.hpp"

namespace brine {
namespace detail {
namespace {

/// The application's classes, torch's, and the plain records of the containers, which strict mode must know.
Registry with_torch_classes(const Registry* own) {
  Registry classes = own != nullptr ? *own : Registry();
  pytorch::add_classes(classes);
  const auto allow = [&](std::string_view module, std::string_view name) {
    if (classes.find(module, name) == nullptr) classes.add(module, name);
  };
  for (const char* name : {"Metadata", "MetadataIndex", "StorageMeta", "TensorStorageMetadata", "BytesStorageMetadata",
                           "ChunkStorageMetadata", "TensorProperties", "_MEM_FORMAT_ENCODING"}) {
    allow("torch.distributed.checkpoint.metadata", name);
  }
  allow("torch.distributed.checkpoint.filesystem", "_StorageInfo");
  allow("torch.jit._pickle", "build_tensor_from_id");
  return classes;
}

/// A TorchScript archive from before it had a pickle of its modules.
bool has_model_json(const Unwrapped& file) {
  return file.zip->find(std::string(file.zip_root) + "data.pkl") == nullptr;
}

/// What `load_file` reads, here with tensors.
Container read_plain_file(const Unwrapped& file, const Loader& loader) {
  LoadedFile loaded = load_unwrapped(file, loader.options);
  loader.observe(loaded.document);
  for (const Document& inner : loaded.inner_pickles) loader.observe(inner);
  return {loaded.format, std::move(loaded.document), loaded.trailing_bytes};
}

Container read_any(const Unwrapped& file, Parts& parts, const Loader& loader) {
  if (file.type.format == Format::shards) return read_shards(file.content, parts, loader);
  Container container = read_single_file(file, loader);
  if (!is_distributed_metadata(container.document.root())) return container;
  return read_distributed(container.document.root(), parts, loader);
}

}  // namespace

Container read_single_file(const Unwrapped& file, const Loader& loader) {
  switch (file.type.format) {
    case Format::pytorch_zip:
    case Format::torchscript:
    case Format::torchscript_mobile:
      return has_model_json(file) ? read_model_json(file, loader) : read_zip_checkpoint(file, loader);
    case Format::pytorch_legacy: return read_legacy_stream(file.content, loader);
    case Format::pytorch_tar: return read_tar_checkpoint(file.tar, loader);
    case Format::safetensors: return read_safetensors(file.content, loader.limits());
    case Format::shards: fail(ErrorCode::malformed, "a shard cannot be another index of shards");
    default: return read_plain_file(file, loader);
  }
}

}  // namespace detail

namespace pytorch {

Checkpoint open(const std::filesystem::path& path, const LoadOptions& options, FileAccess access) {
  std::error_code reported_on_opening;
  const bool is_folder = std::filesystem::is_directory(path, reported_on_opening);
  const std::filesystem::path file = is_folder ? detail::main_file_of(path) : path;
  return open(Source::file(file, access), options, detail::siblings_of(file, access));
}

Checkpoint open(const Source& source, const LoadOptions& options, const OpenSibling& siblings) {
  const Registry classes = detail::with_torch_classes(options.classes);
  detail::GlobalList globals;
  detail::Loader loader{options, [&](const Document& document) { globals.add(document); }};
  loader.options.classes = &classes;
  loader.options.limits = options.limits.for_input(source.size());

  OpenSibling open_sibling = siblings;
  if (!open_sibling && !source.path().empty()) {
    open_sibling = detail::siblings_of(source.path(), source.is_in_memory() ? FileAccess::map : FileAccess::read);
  }
  detail::Parts parts(open_sibling, options.limits, source.size());
  detail::Unwrapped file = detail::unwrap(source, loader.limits());
  detail::Container container = detail::read_any(file, parts, loader);
  return detail::CheckpointData{std::move(container), file.content, std::move(file.wrappers), parts.limits(),
                                std::move(globals)}
      .finish();
}

Buffer read_pickle(const Source& source, const Limits& limits) {
  const Limits fixed = limits.for_input(source.size());
  const detail::Unwrapped file = detail::unwrap(source, fixed);
  switch (file.type.format) {
    case Format::pickle: detail::refuse_foreign_file(file.content, fixed); return file.content.read_all();
    case Format::pytorch_legacy: return detail::legacy_main_pickle(file.content, fixed);
    case Format::pytorch_tar: return detail::tar_member(file.tar, "pickle").read_all();
    case Format::pytorch_zip:
    case Format::torchscript:
    case Format::torchscript_mobile:
      for (const char* name : {"data.pkl", "attributes.pkl"}) {
        const detail::ZipMember* const member = file.zip->find(std::string(file.zip_root) + name);
        if (member != nullptr) return file.zip->open(*member).read_all();
      }
      break;
    default: break;
  }
  detail::fail(ErrorCode::unsupported, "the file is {}, which has no main pickle", file.type.description);
}

}  // namespace pytorch
}  // namespace brine
