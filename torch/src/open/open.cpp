#include <brine/internal/entry_point.hpp>
#include <brine/internal/examine.hpp>
#include <brine/internal/sources.hpp>
#include <brine/pytorch/classes.hpp>

#include "containers/folder_choice.hpp"
#include "containers/formats.hpp"
#include "open/checkpoint_data.hpp"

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

enum class Purpose { open, examine };

pytorch::Checkpoint open_with(const LoadOptions& options, Purpose purpose,
                              const std::function<Container(Opening&)>& read) {
  const Registry classes = with_torch_classes(options.classes);
  LoadOptions with_classes = options;
  with_classes.classes = &classes;
  std::uint64_t input_size = 0;
  Budget budget = EntryPoint::budget(options.limits, [&] { return input_size; });
  const auto grow = [&](std::uint64_t size) {
    input_size = add_saturating(input_size, size);
    EntryPoint::refix(budget, options.limits.for_input(input_size));
  };
  Opening opening(std::move(with_classes), budget, grow, purpose == Purpose::examine);
  Container container = read(opening);
  if (opening.is_thorough() && !container.damaged.empty()) throw Error(container.damaged.front());
  Limits later = opening.limits();
  if (later.memory.floor != Limits::none)
    later.memory.floor -= memory_for_unpacked(budget.decompressed().spent(), budget);
  return CheckpointData{std::move(container), later, std::move(opening.globals())}.finish();
}

std::optional<Folder> folder_around(const Source& source, FileAccess access) {
  if (source.path().empty()) return {};
  return Folder::directory(source.path().parent_path(), access);
}

FileAccess access_of(const Source& source) { return source.is_in_memory() ? FileAccess::map : FileAccess::read; }

pytorch::Checkpoint open_source(const Source& source, const std::optional<Folder>& siblings, const LoadOptions& options,
                                Purpose purpose = Purpose::open) {
  return open_with(options, purpose, [&](Opening& opening) {
    opening.count_input(source.size());
    const std::string name = utf8_of(source.path().filename());
    return opening.read({unwrap(source, opening.budget()), siblings ? &*siblings : nullptr, name});
  });
}

pytorch::Checkpoint open_named(const Folder& folder, std::string_view name, const LoadOptions& options,
                               Purpose purpose) {
  const std::size_t start = name.rfind('/') + 1;
  const Folder siblings = folder.subfolder(name.substr(0, start));
  return open_with(options, purpose, [&](Opening& opening) {
    const Source source = opening.open(folder, name);
    return opening.read({unwrap(source, opening.budget()), &siblings, name.substr(start)});
  });
}

}  // namespace

pytorch::Checkpoint open_to_examine(const Source& source, const LoadOptions& options) {
  return open_source(source, folder_around(source, access_of(source)), options, Purpose::examine);
}

pytorch::Checkpoint open_to_examine(const Folder& folder, std::string_view name, const LoadOptions& options) {
  return open_named(folder, name, options, Purpose::examine);
}

}  // namespace detail

namespace pytorch {

Checkpoint open(const std::filesystem::path& path, const LoadOptions& options, FileAccess access) {
  std::error_code reported_on_opening;
  if (std::filesystem::is_directory(path, reported_on_opening)) return open(Folder::directory(path, access), options);
  const Source source = Source::file(path, access);
  return detail::open_source(source, detail::folder_around(source, access), options);
}

Checkpoint open(const Source& source, const LoadOptions& options, const OpenSibling& siblings) {
  if (siblings) return detail::open_source(source, Folder(siblings), options);
  return detail::open_source(source, detail::folder_around(source, detail::access_of(source)), options);
}

Checkpoint open(const Folder& folder, const LoadOptions& options) {
  return detail::open_with(options, detail::Purpose::open,
                           [&](detail::Opening& opening) { return detail::read_folder(folder, opening); });
}

Checkpoint open(const Folder& folder, std::string_view name, const LoadOptions& options) {
  return detail::open_named(folder, name, options, detail::Purpose::open);
}

Buffer read_pickle(const Source& source, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget(limits.for_input(source.size()));
  detail::Opening opening({}, budget);
  const detail::Unwrapped file = detail::unwrap(source, opening.budget());
  const auto find = detail::format_of({file}).main_pickle;
  if (std::optional<Buffer> pickle = find != nullptr ? find({file}, opening) : std::nullopt) return std::move(*pickle);
  detail::fail(ErrorCode::unsupported, "the file is {}, which has no main pickle", file.type.description);
}

}  // namespace pytorch
}  // namespace brine
