// A torch.distributed.checkpoint folder. Its .metadata says of which chunks each tensor consists, and in which range
// of which file each chunk lies. Every such range is a whole torch.save, as is that of each value that is no tensor.
// With `use_collectives=False`, each rank N writes a __N.metadata of its own chunks instead.

#include <brine/internal/describe.hpp>
#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"
#include "containers/nesting.hpp"
#include "containers/rank_values.hpp"

namespace brine::detail {
namespace {

constexpr std::string_view metadata_subject = "the .metadata of the distributed checkpoint";

using Extents = std::vector<std::int64_t>;

/// The .metadata files by rank. A common one counts as rank 0's.
using RankMetadata = std::map<std::uint64_t, Document>;

/// A rank, a tensor's name and the offsets of one chunk; or with no offsets, the name of another value.
using ChunkKey = std::tuple<std::uint64_t, std::string_view, std::optional<Extents>>;

std::string_view item_name(Value name, const Limits& limits) {
  const auto text = name.as<std::string_view>();
  check_limit(&Limits::name_length, limits, text.size());
  return text;
}

/// Compression is recognized by content, but any other transform would go unnoticed.
void check_transforms(Value place) {
  const Value transforms = place.find_attr("transform_descriptors").value_or(None{});
  if (transforms.is_none() || transforms.size() == 0) return;
  if (transforms.size() == 1 && transforms[0].as<std::string_view>().starts_with("stream.zstd/")) return;
  fail(ErrorCode::unsupported, "the checkpoint was saved through an extension that brine lacks: {}",
       describe(transforms[-1]));
}

struct ChunkRange {
  std::string_view file;
  std::uint64_t start;
  std::uint64_t length;

  auto operator<=>(const ChunkRange&) const = default;
};

/// Ranges that overlap would have one part loaded any number of times.
void check_disjoint(std::vector<ChunkRange> ranges) {
  std::ranges::sort(ranges);
  for (std::size_t i = 1; i < ranges.size(); ++i) {
    const auto [file, start, length] = ranges[i - 1];
    if (ranges[i].file == file && ranges[i].start - start < length) {
      fail(ErrorCode::malformed, "two chunks overlap in '{}'", file);
    }
  }
}

struct ChunkTable {
  Parts chunks;
  std::map<ChunkKey, std::size_t> positions;
};

ChunkTable read_chunks(const RankMetadata& ranks, const Folder& folder, Opening& opening) {
  ChunkTable table;
  std::map<std::string, Source> files;
  std::vector<ChunkRange> ranges;
  for (const auto& [rank, metadata] : ranks) {
    for (const auto [index, place] : metadata.root().attr("storage_data").as<Entries>()) {
      check_transforms(place);
      const auto [file, is_new] =
          files.try_emplace(name_inside_folder(place.attr("relative_path").as<std::string_view>()));
      if (is_new) file->second = opening.open(folder, file->first);
      const std::string_view name = item_name(index.attr("fqn"), opening.limits());
      const Value offsets = index.find_attr("offset").value_or(None{});
      ChunkKey key{rank, name, offsets.is_none() ? std::nullopt : std::optional(field_dims(offsets, opening.limits()))};
      if (!table.positions.try_emplace(std::move(key), ranges.size()).second) {
        fail(ErrorCode::malformed, "a chunk of '{}' is said to lie in two places", name);
      }
      ranges.push_back(
          {file->first, place.attr("offset").as<std::uint64_t>(), place.attr("length").as<std::uint64_t>()});
    }
  }
  check_disjoint(ranges);
  for (const ChunkRange& range : ranges) {
    const Source content =
        in_file(range.file, [&] { return files[std::string(range.file)].slice(range.start, range.length); });
    table.chunks.emplace_back(range.file, opening.read_part(content, range.file));
  }
  return table;
}

std::string_view dtype_name_of(Value item) {
  // A tuple that starts with the dtype; in older files, ordinary attributes.
  const Value properties = item.attr("properties");
  const std::optional<Value> attribute = properties.find_attr("dtype");
  return (attribute ? *attribute : properties.state().value_or(None{})[0]).as<Global>().name();
}

class ChunkAssembler {
 public:
  ChunkAssembler(ChunkTable& table, Budget& budget) : table_(table), budget_(budget), whole_values_(builder_, budget) {}

  Container assemble(const RankMetadata& ranks) && {
    std::vector<std::string_view> order;
    std::map<std::string_view, std::vector<RankValue>> items;
    for (const auto& [rank, metadata] : ranks) {
      for (const Entry item : metadata.root().attr("state_dict_metadata").as<Entries>()) {
        const auto [known, is_new] = items.try_emplace(item_name(item.key, budget_.limits()));
        if (is_new) order.push_back(known->first);
        known->second.push_back({rank, &metadata, item.value});
      }
    }
    const Dict root = builder_.dict();
    Nesting nesting(builder_, budget_);
    for (const std::string_view name : order) {
      const Str key = builder_.str(name);
      const Value value = for_tensor(name, [&] { return value_of(key, items[name]); });
      builder_.set_item(root, key, value);
      const Value paths = items[name].front().document->root().find_attr("planner_data").value_or(None{});
      nesting.place(paths.kind() == Kind::dict ? paths.find(name).value_or(None{}) : None{}, value);
    }
    Container container{Format::distributed, std::move(builder_).finish(root)};
    container.nested = nesting.root();
    whole_values_.add_note(container);
    return container;
  }

 private:
  /// Each chunk can be taken once.
  RankValue take(const ChunkKey& key) {
    const auto found = table_.positions.extract(key);
    if (!found) fail(ErrorCode::malformed, "the checkpoint does not say where one of its chunks lies");
    const Document& saved = table_.chunks[found.mapped()].second.document;
    return {std::get<0>(key), &saved, saved.root()};
  }

  Value value_of(Str name, std::span<const RankValue> items) {
    std::vector<RankValue> wholes;
    std::vector<Chunk> chunks;
    std::optional<std::pair<DType, Extents>> type;
    bool do_ranks_agree = true;
    for (const RankValue& item : items) {
      if (!item.value.find_attr("chunks")) {
        wholes.push_back(take({item.rank, name.view(), {}}));
        continue;
      }
      const std::string_view dtype_name = dtype_name_of(item.value);
      const Extents shape = field_dims(item.value.attr("size"), budget_.limits());
      const std::optional<DType> dtype = find_dtype(dtype_name);
      if (!dtype) {
        const Error reason(ErrorCode::unsupported, fmt::format("brine does not know the dtype '{:.64}'", dtype_name));
        return tensor_value(builder_, name, unreadable_tensor(reason, dtype_name, {shape, {}}, budget_.limits()));
      }
      do_ranks_agree = do_ranks_agree && (!type || *type == std::pair(*dtype, shape));
      type.emplace(*dtype, shape);
      const std::size_t before = chunks.size();
      const std::optional<RankValue> last = add_chunks(chunks, name, item);
      const bool is_whole = chunks.size() == before + 1 && chunks.back().offsets == Extents(shape.size()) &&
                            chunks.back().tensor.dtype() == dtype &&
                            std::ranges::equal(chunks.back().tensor.shape(), shape);
      if (is_whole) wholes.push_back(*last);  // with the inner tensors of a wrapper subclass
    }
    if (wholes.size() == items.size()) return whole_values_.common(wholes, name.view());
    if (!do_ranks_agree) fail(ErrorCode::malformed, "the ranks disagree on the shape or dtype of a tensor");
    const auto& [dtype, shape] = *type;
    return tensor_value(builder_, name, tensor_of_replicas(dtype, shape, std::move(chunks), budget_));
  }

  /// Returns the last of them.
  std::optional<RankValue> add_chunks(std::vector<Chunk>& chunks, Str name, const RankValue& item) {
    std::optional<RankValue> last;
    for (const Value record : item.value.attr("chunks").as<Items>()) {
      const Extents sizes = field_dims(record.attr("sizes"), budget_.limits());
      budget_.work().spend_nodes(1 + sizes.size());
      if (std::ranges::count(sizes, 0) != 0) continue;  // a rank that had no share
      Extents offsets = field_dims(record.attr("offsets"), budget_.limits());
      last = take({item.rank, name.view(), offsets});
      const std::optional<pytorch::Tensor> saved = pytorch::find_tensor(last->value);
      if (!saved || !std::ranges::equal(saved->shape(), sizes)) {
        fail(ErrorCode::malformed, "a chunk is not the tensor that the .metadata describes");
      }
      chunks.push_back({std::move(offsets), *saved});
    }
    return last;
  }

  ChunkTable& table_;
  Budget& budget_;
  Builder builder_;
  WholeValues whole_values_;
};

Container join_chunks(const RankMetadata& ranks, const Folder& folder, Opening& opening) {
  return reading(metadata_subject, [&] {
    ChunkTable table = read_chunks(ranks, folder, opening);
    return opening.whole_of(ChunkAssembler(table, opening.budget()).assemble(ranks), table.chunks);
  });
}

bool is_distributed_metadata(Value root) noexcept {
  const std::optional<Object> object = root.get_if<Object>();
  return object && (object->is_a("torch.distributed.checkpoint.metadata", "Metadata") ||
                    object->is_a("torch.distributed._shard.checkpoint.metadata", "Metadata"));
}

/// The N of "__N.metadata" and of "__N_0.distcp".
std::optional<std::uint64_t> rank_of_file(std::string_view name, std::string_view ending) {
  const std::optional<NumberedName> rank = number_after(name, "__");
  return rank && rank->before == "__" && name.ends_with(ending) ? std::optional(rank->number) : std::nullopt;
}

Document load_rank_metadata(const Source& content, const std::string& name, Opening& opening) {
  return in_file(name, [&] { return opening.load(content.read_all()); });
}

std::vector<FileSet> find_distributed(const Folder& /*folder*/, FileNames& names, Opening& /*opening*/) {
  const bool has_common = names.contains(".metadata");
  const auto is_metadata = [&](const std::string& name) {
    return has_common ? name == ".metadata" : rank_of_file(name, ".metadata").has_value();
  };
  if (std::ranges::none_of(names, is_metadata)) return {};
  std::vector<FileSet> sets = take_series(names, [&](const std::string& name) {
    return is_metadata(name) || name.ends_with(".distcp") ? std::optional<std::string>("") : std::nullopt;
  });
  std::ranges::sort(sets.front().files, {},
                    [&](const std::string& name) { return std::pair(!is_metadata(name), name); });
  return sets;
}

Container read_distributed_folder(const Folder& folder, const FileSet& set, Opening& opening) {
  if (set.files.front() == ".metadata") return read_first_file(folder, set, opening);
  RankMetadata ranks;
  std::set<std::uint64_t> numbers;
  for (const std::string& name : set.files) {
    if (const std::optional<std::uint64_t> rank = rank_of_file(name, ".metadata")) {
      ranks.emplace(*rank, load_rank_metadata(opening.open(folder, name), name, opening));
      numbers.insert(*rank);
    } else if (const auto writer = rank_of_file(name, ".distcp"); writer && !numbers.contains(*writer)) {
      fail(ErrorCode::malformed, "a rank is missing: the folder has '{}', but no '__{}.metadata'", name, *writer);
    }
  }
  check_no_rank_is_missing(numbers, 0);
  return join_chunks(ranks, folder, opening);
}

/// Whether a .metadata is one rank's by its content: it names the files of one rank, and lacks a part of some tensor.
std::optional<std::uint64_t> lone_rank_of(Value metadata, Opening& opening) {
  std::set<std::optional<std::uint64_t>> ranks;
  for (const Entry entry : metadata.attr("storage_data").as<Entries>()) {
    ranks.insert(rank_of_file(entry.value.attr("relative_path").as<std::string_view>().substr(0, 64), ".distcp"));
  }
  const auto count_of = [&](Value sizes) {
    std::uint64_t count = 1;
    for (const std::int64_t size : field_dims(sizes, opening.limits())) count = add_saturating(0, count, size);
    opening.budget().work().spend(price::placed_part);
    return count;
  };
  if (ranks.size() != 1) return {};
  for (const Entry item : metadata.attr("state_dict_metadata").as<Entries>()) {
    const std::optional<Value> chunks = item.value.find_attr("chunks");
    if (!chunks) continue;
    std::uint64_t held = 0;
    for (const Value chunk : chunks->as<Items>()) held = add_saturating(held, count_of(chunk.attr("sizes")));
    if (held < count_of(item.value.attr("size"))) return *ranks.begin();
  }
  return {};
}

/// In a folder that cannot be listed, asks for each rank's .metadata until one is not to be had.
void add_other_ranks(RankMetadata& ranks, const Folder& folder, Opening& opening) {
  constexpr std::uint64_t most_ranks = 1U << 20U;
  for (std::uint64_t rank = 0; rank < most_ranks; ++rank) {
    if (ranks.contains(rank)) continue;
    const std::string name = fmt::format("__{}.metadata", rank);
    std::optional<Source> content;
    try {
      content = opening.open(folder, name);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception&) {
      return;  // the chunks then show whether a rank is missing
    }
    if (content->size() == 0) return;
    ranks.emplace(rank, load_rank_metadata(*content, name, opening));
  }
}

/// The pickle names its class first.
bool may_be_distributed_metadata(const FormatInput& input) {
  if (input.file.type.format != Format::pickle || input.is_member) return false;
  const Buffer head = input.file.content.read(0, std::min<std::uint64_t>(input.file.content.size(), 128));
  return chars_of(head.bytes()).find("checkpoint.metadata") != std::string_view::npos;
}

Container read_distributed_metadata(const FormatInput& input, Opening& opening) {
  if (rank_of_file(input.name, ".metadata") && input.siblings != nullptr && input.siblings->can_list()) {
    FileNames names;
    for (std::string& name : input.siblings->names(1)) names.insert(std::move(name));
    names.erase(".metadata");
    const std::vector<FileSet> sets = find_distributed(*input.siblings, names, opening);
    if (!sets.empty()) return read_distributed_folder(*input.siblings, sets.front(), opening);
  }
  Container index = plain_file.read(input, opening);
  if (!is_distributed_metadata(index.document.root())) return index;
  const Folder& folder = siblings_of(input);
  std::optional<std::uint64_t> rank = rank_of_file(input.name, ".metadata");
  if (input.name.empty())
    rank = reading(metadata_subject, [&] { return lone_rank_of(index.document.root(), opening); });
  RankMetadata ranks;
  ranks.emplace(rank.value_or(0), std::move(index.document));
  if (rank) add_other_ranks(ranks, folder, opening);
  Container container = join_chunks(ranks, folder, opening);
  container.rest = index.rest;
  return container;
}

}  // namespace

const FileFormat distributed_metadata{
    may_be_distributed_metadata, read_distributed_metadata,
    [](const FormatInput& input, Opening& opening) { return plain_file.main_pickle(input, opening); }};
const FolderFormat distributed_folder{find_distributed, read_distributed_folder};

}  // namespace brine::detail
