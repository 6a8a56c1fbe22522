// A torch.distributed.checkpoint folder. Its .metadata says of which chunks each tensor consists, and in which range
// of which file each chunk lies. Every such range is a whole torch.save, as is that of each value that is no tensor.

#include <brine/internal/describe.hpp>
#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "containers/fields.hpp"
#include "containers/parts.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

constexpr std::string_view metadata_subject = "the .metadata of the distributed checkpoint";

using Dims = std::vector<std::int64_t>;

/// A tensor's name and the offsets of one chunk; or with no offsets, the name of another value.
using ChunkKey = std::pair<std::string_view, std::optional<Dims>>;

struct ChunkTable {
  std::vector<Part> parts;
  std::map<ChunkKey, std::size_t> positions;
};

std::string_view item_name(Value name, const Limits& limits) {
  const auto text = name.as<std::string_view>();
  check_limit(&Limits::name_length, limits, text.size());
  return text;
}

/// Compression is recognised by content, but any other transform would go unnoticed.
void check_transforms(Value place) {
  const Value transforms = place.find_attr("transform_descriptors").value_or(None{});
  if (transforms.is_none() || transforms.size() == 0) return;
  if (transforms.size() == 1 && transforms[0].as<std::string_view>().starts_with("stream.zstd/")) return;
  fail(ErrorCode::unsupported, "the checkpoint was saved through an extension that brine lacks: {}",
       describe(transforms[-1]));
}

/// Ranges that overlap would have one part loaded any number of times.
void check_disjoint(std::vector<std::tuple<std::string_view, std::uint64_t, std::uint64_t>> ranges) {
  std::ranges::sort(ranges);
  for (std::size_t i = 1; i < ranges.size(); ++i) {
    const auto [file, start, length] = ranges[i - 1];
    if (std::get<0>(ranges[i]) == file && std::get<1>(ranges[i]) - start < length) {
      fail(ErrorCode::malformed, "two chunks overlap in '{}'", file);
    }
  }
}

ChunkTable locate_chunks(Value metadata, Parts& parts, const Limits& limits) {
  ChunkTable table;
  std::vector<std::tuple<std::string_view, std::uint64_t, std::uint64_t>> ranges;
  for (const auto [index, place] : metadata.attr("storage_data").as<Entries>()) {
    check_transforms(place);
    const Part file = parts.file(place.attr("relative_path").as<std::string_view>());
    const auto start = place.attr("offset").as<std::uint64_t>();
    const auto length = place.attr("length").as<std::uint64_t>();
    ranges.emplace_back(file.file, start, length);

    ChunkKey key{item_name(index.attr("fqn"), limits), {}};
    if (const Value offsets = index.find_attr("offset").value_or(None{}); !offsets.is_none()) {
      key.second = field_dims(offsets, limits);
    }
    if (!table.positions.try_emplace(key, table.parts.size()).second) {
      fail(ErrorCode::malformed, "a chunk of '{}' is said to lie in two places", key.first);
    }
    table.parts.push_back({file.file, in_file(file.file, [&] { return file.content.slice(start, length); })});
  }
  check_disjoint(std::move(ranges));
  return table;
}

class ChunkAssembler {
 public:
  ChunkAssembler(std::map<ChunkKey, std::size_t> positions, std::span<const Document> documents, const Limits& limits)
      : positions_(std::move(positions)), documents_(documents), limits_(limits), work_(&Limits::work, limits) {}

  Document assemble(Entries items) && {
    const Dict root = builder_.dict();
    for (const Entry item : items) {
      const std::string_view name = item_name(item.key, limits_);
      const Str key = builder_.str(name);
      const auto make_value = [&] {
        if (item.value.find_attr("chunks")) return tensor(key, item.value);
        const Document& saved = take({name, {}});
        return builder_.import(saved, saved.root());
      };
      builder_.set_item(root, key, for_tensor(name, make_value));
    }
    return std::move(builder_).finish(root);
  }

 private:
  /// Each chunk can be taken once.
  const Document& take(const ChunkKey& key) {
    const auto found = positions_.extract(key);
    if (!found) fail(ErrorCode::malformed, "the checkpoint does not say where one of its chunks lies");
    return documents_[found.mapped()];
  }

  static std::string_view dtype_name_of(Value item) {
    // A tuple that starts with the dtype; in older files, ordinary attributes.
    const Value properties = item.attr("properties");
    const std::optional<Value> attribute = properties.find_attr("dtype");
    return (attribute ? *attribute : properties.state().value_or(None{})[0]).as<Global>().name();
  }

  Value tensor(Str name, Value item) {
    const std::string_view dtype_name = dtype_name_of(item);
    const Dims shape = field_dims(item.attr("size"), limits_);
    const std::optional<DType> dtype = find_dtype(dtype_name);
    if (!dtype) {
      const Error reason(ErrorCode::unsupported, fmt::format("brine does not know the dtype '{:.64}'", dtype_name));
      return tensor_value(builder_, name, unreadable_tensor(reason, dtype_name, {shape, {}}, limits_));
    }
    std::vector<Chunk> chunks;
    const Document* last = nullptr;
    for (const Value record : item.attr("chunks").as<Items>()) {
      const Dims sizes = field_dims(record.attr("sizes"), limits_);
      work_.spend_nodes(1 + sizes.size());
      if (std::ranges::count(sizes, 0) != 0) continue;  // a rank that had no share
      Dims offsets = field_dims(record.attr("offsets"), limits_);
      last = &take({name.view(), offsets});
      const std::optional<pytorch::Tensor> saved = pytorch::find_tensor(last->root());
      if (!saved || !std::ranges::equal(saved->shape(), sizes)) {
        fail(ErrorCode::malformed, "a chunk is not the tensor that the .metadata describes");
      }
      chunks.push_back({std::move(offsets), *saved});
    }
    const bool is_whole = chunks.size() == 1 && chunks[0].offsets == Dims(shape.size()) &&
                          chunks[0].tensor.dtype() == dtype && std::ranges::equal(chunks[0].tensor.shape(), shape);
    if (is_whole) return builder_.import(*last, last->root());  // with the inner tensors of a wrapper subclass
    return tensor_value(builder_, name, chunked_tensor(*dtype, shape, std::move(chunks), limits_));
  }

  std::map<ChunkKey, std::size_t> positions_;
  std::span<const Document> documents_;
  Limits limits_;
  Account work_;
  Builder builder_;
};

}  // namespace

bool is_distributed_metadata(Value root) noexcept {
  const std::optional<Object> object = root.get_if<Object>();
  return object && (object->is_a("torch.distributed.checkpoint.metadata", "Metadata") ||
                    object->is_a("torch.distributed._shard.checkpoint.metadata", "Metadata"));
}

Container read_distributed(Value metadata, Parts& parts, const Loader& loader) {
  ChunkTable table = reading(metadata_subject, [&] { return locate_chunks(metadata, parts, loader.limits()); });
  Parts::Opened chunks = parts.read(table.parts, loader);
  Document document = reading(metadata_subject, [&] {
    return ChunkAssembler(std::move(table.positions), chunks.documents, parts.limits())
        .assemble(metadata.attr("state_dict_metadata").as<Entries>());
  });
  return {Format::distributed, std::move(document), 0, std::move(chunks.verify)};
}

}  // namespace brine::detail
