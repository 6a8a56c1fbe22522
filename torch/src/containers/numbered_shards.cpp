// Shards with no index: model-00001-of-00003.safetensors and so on.

#include <algorithm>

#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"

namespace brine::detail {
namespace {

/// The first number that has no file. Some writers count from 0, and some of those name the last number, not the count.
std::optional<std::uint64_t> missing_shard(const FileSet& set) {
  std::set<std::uint64_t> numbers;
  for (const std::string& name : set.files) numbers.insert(shard_name(name)->number);
  const std::uint64_t first = numbers.contains(0) ? 0 : 1;
  for (std::uint64_t i = 0; i < shard_name(set.files.front())->count; ++i) {
    if (!numbers.contains(first + i)) return first + i;
  }
  return {};
}

std::vector<FileSet> find_numbered_shards(const Folder& /*folder*/, FileNames& names, Opening& /*opening*/) {
  std::vector<FileSet> sets = take_series(names, [](const std::string& name) {
    const std::optional<ShardName> shard = is_weights_name(name) ? shard_name(name) : std::nullopt;
    return shard ? std::optional(shard->series()) : std::nullopt;
  });
  for (FileSet& set : sets) {
    std::ranges::sort(set.files, {}, [](const std::string& name) { return shard_name(name)->number; });
    if (missing_shard(set)) set.presence = FileSet::Presence::partial;
  }
  return sets;
}

Container read_numbered_shards(const Folder& folder, const FileSet& set, Opening& opening) {
  if (const std::optional<std::uint64_t> missing = missing_shard(set)) {
    fail(ErrorCode::malformed, "shard {} of {} is missing: the folder has only {}", *missing,
         shard_name(set.files.front())->count, quoted_names(set.files));
  }
  Builder builder;
  const Dict weights = builder.dict();
  Parts shards;
  for (const std::string& name : set.files) {
    const Container& shard = shards.emplace_back(name, opening.read_part(opening.open(folder, name), name)).second;
    for (const auto [key, value] : entries_of_shard(shard.document, name)) {
      if (shard.format == Format::safetensors && key == "__metadata__") continue;
      const Value own_key = builder.import(shard.document, key);
      if (weights.contains(own_key)) {
        throw Error(ErrorCode::malformed, "two shards hold one name, and no index says which of them counts",
                    {.file = name, .tensor = std::string(find_field_text(key).value_or(""))});
      }
      builder.set_item(weights, own_key, builder.import(shard.document, value));
    }
  }
  return opening.whole_of({Format::shards, std::move(builder).finish(weights)}, shards);
}

}  // namespace

const FolderFormat numbered_shards{find_numbered_shards, read_numbered_shards};

}  // namespace brine::detail
