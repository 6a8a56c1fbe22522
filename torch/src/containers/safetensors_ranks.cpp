// What HuggingFaceStorageWriter leaves with `save_distributed`: shard-RANK-model-FILE-of-FILES.safetensors, whose
// metadata gives the offsets of each tensor's part. Neither the whole shapes nor the number of ranks is recorded.

#include <brine/detail/compiler.hpp>
#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"
#include "containers/rank_values.hpp"
#include "json/read_json.hpp"

namespace brine::detail {
namespace {

constexpr const char* sharding_key = "DCP_SHARDING_INFO";

std::optional<NumberedName> writer_rank(std::string_view name) {
  const std::optional<NumberedName> rank = number_after(name, "shard");
  const bool is_writers = rank && rank->before == "shard-" && rank->after.starts_with("-model-") &&
                          name.ends_with(".safetensors") && shard_name(name);
  return is_writers ? rank : std::nullopt;
}

std::vector<FileSet> find_safetensors_ranks(const Folder& /*folder*/, FileNames& names, Opening& /*opening*/) {
  return take_series(names, [](const std::string& name) {
    return writer_rank(name) ? std::optional(std::to_string(shard_name(name)->count)) : std::nullopt;
  });
}

/// Returns the number of ranks. A rank writes only those of the files for which it has a tensor.
std::size_t check_writer_files(const FileSet& set) {
  std::set<std::uint64_t> ranks;
  std::set<std::uint64_t> files;
  for (const std::string& name : set.files) {
    ranks.insert(writer_rank(name)->number);
    files.insert(shard_name(name)->number);
  }
  check_no_rank_is_missing(ranks, 1);
  if (const std::uint64_t count = shard_name(set.files.front())->count; files.size() < count) {
    fail(ErrorCode::malformed, "shards are missing: the ranks wrote {} files each, and the folder has {} of them",
         count, files.size());
  }
  return ranks.size();
}

pytorch::Tensor tensor_of_extent(std::vector<Chunk> chunks, Budget& budget) {
  const pytorch::Tensor first = chunks.front().tensor;
  std::vector<std::int64_t> shape(first.shape().size());
  for (const auto& [offsets, tensor] : chunks) {
    if (offsets.size() != shape.size() || tensor.shape().size() != shape.size()) {
      fail(ErrorCode::malformed, "the parts of a tensor disagree on its number of dimensions");
    }
    // The offsets of an empty part may lie past the end.
    if (tensor.element_count() == 0 && first.element_count() != 0) continue;
    for (std::size_t dim = 0; dim < shape.size(); ++dim) {
      std::int64_t end = 0;
      if (add_overflows(offsets[dim], tensor.shape()[dim], end)) fail(ErrorCode::malformed, "an offset is too large");
      shape[dim] = std::max(shape[dim], end);
    }
  }
  if (const std::optional<Error> reason = first.why_unreadable()) {
    return unreadable_tensor(*reason, first.dtype_name(), {shape, {}}, budget.limits());
  }
  return tensor_of_replicas(first.dtype(), shape, std::move(chunks), budget);
}

Container read_safetensors_ranks(const Folder& folder, const FileSet& set, Opening& opening) {
  const std::size_t ranks = check_writer_files(set);
  Parts files;
  std::vector<std::string> order;
  std::map<std::string, std::vector<Chunk>> chunks;
  for (const std::string& name : set.files) {
    Container& file = files.emplace_back(name, opening.read_part(opening.open(folder, name), name)).second;
    const auto add_chunks = [&] {
      const auto sharding = file.metadata.extract(sharding_key);
      if (!sharding) fail(ErrorCode::malformed, "the file does not say where its parts of the tensors lie");
      const Document places = read_json(bytes_of(sharding.mapped()), sharding_key, opening.budget());
      for (const auto [key, value] : file.document.root().as<Entries>()) {
        const std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value);
        if (!tensor) continue;
        const auto [parts, is_new] = chunks.try_emplace(key.as<std::string>());
        if (is_new) order.push_back(parts->first);
        parts->second.push_back({field_dims(places.root()[key]["saved_offsets"], opening.limits()), *tensor});
      }
    };
    in_file(name, [&] { reading(sharding_key, add_chunks); });
    file.notes.clear();  // that it is only a part
    file.metadata.erase("DCP_VERSION");
  }

  Builder builder;
  const Dict root = builder.dict();
  for (const std::string& name : order) {
    const Str key = builder.str(name);
    const auto join = [&] { return tensor_of_extent(std::move(chunks[name]), opening.budget()); };
    builder.set_item(root, key, tensor_value(builder, key, for_tensor(name, join)));
  }
  Container container{Format::distributed, std::move(builder).finish(root)};
  container.notes.push_back(
      fmt::format("the files of {} rank{} were joined; they do not record how many there were, so a missing last one "
                  "would not show",
                  ranks, ranks == 1 ? "" : "s"));
  return opening.whole_of(std::move(container), files);
}

}  // namespace

const FolderFormat safetensors_ranks{find_safetensors_ranks, read_safetensors_ranks};

}  // namespace brine::detail
