// A Hugging Face index: `{"weight_map": {tensor name: file}}`.

#include <algorithm>

#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"
#include "json/read_json.hpp"

namespace brine::detail {
namespace {

struct ShardPlan {
  std::vector<std::string> files;
  std::vector<std::size_t> file_of;  // for each entry of the weight map
};

ShardPlan plan_shards(Entries weight_map) {
  ShardPlan plan;
  std::map<std::string, std::size_t> positions;
  for (const Entry entry : weight_map) {
    const auto [position, is_new] =
        positions.try_emplace(name_inside_folder(entry.value.as<std::string_view>()), plan.files.size());
    if (is_new) plan.files.push_back(position->first);
    plan.file_of.push_back(position->second);
  }
  return plan;
}

Document listed_weights(const Document& index, Entries weight_map, const ShardPlan& plan, const Parts& shards) {
  // A shard may be an object that stands for a dict, in which each lookup would be a scan.
  std::vector<std::map<std::string_view, Value>> by_name(shards.size());
  for (std::size_t i = 0; i < shards.size(); ++i) {
    for (const Entry entry : entries_of_shard(shards[i].second.document, plan.files[i])) {
      if (const std::optional<Str> name = entry.key.get_if<Str>()) by_name[i][name->view()] = entry.value;
    }
  }

  Builder builder;
  const Dict weights = builder.dict();
  auto file = plan.file_of.begin();
  for (const Value name : weight_map.keys()) {
    const auto found = by_name[*file].find(name.as<std::string_view>());
    if (found == by_name[*file].end()) {
      throw Error(ErrorCode::malformed, "the shard lacks a tensor that the index puts there",
                  {.file = plan.files[*file], .tensor = name.as<std::string>()});
    }
    builder.set_item(weights, builder.import(index, name),
                     builder.import(shards[*file].second.document, found->second));
    ++file;
  }
  return std::move(builder).finish(weights);
}

/// What the shards hold beyond what the index puts in them. A name that is taken gets its file's name in front.
Document unlisted_weights(Entries weight_map, const ShardPlan& plan, const Parts& shards) {
  std::map<std::string_view, std::size_t> file_of;
  for (auto file = plan.file_of.begin(); const Value name : weight_map.keys()) {
    file_of.emplace(name.as<std::string_view>(), *file++);
  }
  Builder builder;
  const Dict weights = builder.dict();
  for (std::size_t i = 0; i < shards.size(); ++i) {
    const Dict repeated = builder.dict();
    for (const auto [name, value] : entries_of_shard(shards[i].second.document, plan.files[i])) {
      const auto listed = name.kind() == Kind::str ? file_of.find(name.as<std::string_view>()) : file_of.end();
      if (listed != file_of.end() && listed->second == i) continue;
      const Value key = builder.import(shards[i].second.document, name);
      builder.set_item(weights.contains(key) ? repeated : weights, key,
                       builder.import(shards[i].second.document, value));
    }
    if (!repeated.empty()) builder.set_item(weights, plan.files[i], repeated);
  }
  return std::move(builder).finish(weights);
}

constexpr std::string_view index_subject = "the index of the shards";

Entries weight_map_of(const Document& index) {
  return reading(index_subject, [&] { return index.root()["weight_map"].as<Entries>(); });
}

Container read_shards(const FormatInput& index, Opening& opening) {
  const Document json = read_json(index.file.content.read_all().bytes(), index_subject, opening.budget());
  const Entries weight_map = weight_map_of(json);
  const ShardPlan plan = reading(index_subject, [&] { return plan_shards(weight_map); });
  Parts shards;
  for (const std::string& file : plan.files) {
    shards.emplace_back(file, opening.read_part(opening.open(siblings_of(index), file), file));
  }
  Container container{Format::shards, listed_weights(json, weight_map, plan, shards)};
  container.sides.push_back({"unlisted", unlisted_weights(weight_map, plan, shards)});
  return opening.whole_of(std::move(container), shards);
}

/// An index with those of its shards that are there. One that cannot be read counts as having none.
FileSet indexed_set(const Folder& folder, const std::string& index, Opening& opening) {
  FileSet set{{index}, FileSet::Presence::absent};
  const auto add_shards = [&] {
    const Document json = read_json(opening.open(folder, index).read_all().bytes(), index_subject, opening.budget());
    const ShardPlan plan = plan_shards(weight_map_of(json));
    std::ranges::copy_if(plan.files, std::back_inserter(set.files),
                         [&](const std::string& file) { return folder.contains(file); });
    if (set.files.size() > 1) set.presence = FileSet::Presence::partial;
    if (set.files.size() > plan.files.size()) set.presence = FileSet::Presence::whole;
  };
  static_cast<void>(damage_in(add_shards, opening));  // it comes up again if the index is read
  return set;
}

std::vector<FileSet> find_indexes(const Folder& folder, FileNames& names, Opening& opening) {
  std::vector<FileSet> sets;
  for (const std::string& name : names) {
    if (is_index_name(name)) sets.push_back(indexed_set(folder, name, opening));
  }
  for (const FileSet& set : sets) {
    for (const std::string& file : set.files) {
      // A whole model.safetensors stays a candidate of its own, whatever an index says of it.
      if (is_index_name(file) || shard_name(file) || set.files.size() > 2 || !model_name(file).is_standard)
        names.erase(file);
    }
  }
  return sets;
}

}  // namespace

const FileFormat shard_index{has_format<Format::shards>, read_shards};
const FolderFormat indexed_shards{find_indexes, read_first_file};

}  // namespace brine::detail
