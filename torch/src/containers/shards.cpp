#include <brine/internal/describe.hpp>
#include <brine/internal/stand_ins.hpp>

#include "containers/fields.hpp"
#include "containers/parts.hpp"
#include "json/read_json.hpp"

namespace brine::detail {
namespace {

struct ShardPlan {
  std::vector<Part> files;
  std::vector<std::size_t> file_of;  // for each entry of the weight map
};

ShardPlan plan_shards(Entries weight_map, Parts& parts) {
  ShardPlan plan;
  std::map<std::string_view, std::size_t> positions;
  for (const Entry entry : weight_map) {
    Part part = parts.file(entry.value.as<std::string_view>());
    const auto [position, is_new] = positions.try_emplace(part.file, plan.files.size());
    if (is_new) plan.files.push_back(std::move(part));
    plan.file_of.push_back(position->second);
  }
  return plan;
}

Entries entries_of_shard(const Document& shard, std::string_view file) {
  if (const std::optional<Entries> entries = find_entries(shard.root())) return *entries;
  throw Error(ErrorCode::malformed, "a shard should be a dict of tensors, but is " + describe(shard.root()),
              {.file = std::string(file)});
}

Document listed_weights(const Document& index, Entries weight_map, const ShardPlan& plan,
                        const std::vector<Document>& shards) {
  // A shard may be an object that stands for a dict, in which each lookup would be a scan.
  std::vector<std::map<std::string_view, Value>> by_name(shards.size());
  for (std::size_t i = 0; i < shards.size(); ++i) {
    for (const Entry entry : entries_of_shard(shards[i], plan.files[i].file)) {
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
                  {.file = std::string(plan.files[*file].file), .tensor = name.as<std::string>()});
    }
    builder.set_item(weights, builder.import(index, name), builder.import(shards[*file], found->second));
    ++file;
  }
  return std::move(builder).finish(weights);
}

/// What the shards hold beyond what the index puts in them. A name that is taken gets its file's name in front.
Document unlisted_weights(Entries weight_map, const ShardPlan& plan, const std::vector<Document>& shards) {
  std::map<std::string_view, std::size_t> file_of;
  for (auto file = plan.file_of.begin(); const Value name : weight_map.keys()) {
    file_of.emplace(name.as<std::string_view>(), *file++);
  }
  Builder builder;
  const Dict weights = builder.dict();
  for (std::size_t i = 0; i < shards.size(); ++i) {
    const Dict repeated = builder.dict();
    for (const auto [name, value] : entries_of_shard(shards[i], plan.files[i].file)) {
      const auto listed = name.kind() == Kind::str ? file_of.find(name.as<std::string_view>()) : file_of.end();
      if (listed != file_of.end() && listed->second == i) continue;
      const Value key = builder.import(shards[i], name);
      builder.set_item(weights.contains(key) ? repeated : weights, key, builder.import(shards[i], value));
    }
    if (!repeated.empty()) builder.set_item(weights, plan.files[i].file, repeated);
  }
  return std::move(builder).finish(weights);
}

}  // namespace

Container read_shards(const Source& index, Parts& parts, const Loader& loader) {
  constexpr std::string_view subject = "the index of the shards";
  const Document json = read_json(index.read_all().bytes(), subject, loader.limits());
  const Entries weight_map = reading(subject, [&] { return json.root()["weight_map"].as<Entries>(); });
  const ShardPlan plan = reading(subject, [&] { return plan_shards(weight_map, parts); });
  Parts::Opened shards = parts.read(plan.files, loader);

  Container container{Format::shards, listed_weights(json, weight_map, plan, shards.documents)};
  container.verify = std::move(shards.verify);
  container.sides.push_back({"unlisted", unlisted_weights(weight_map, plan, shards.documents)});
  return container;
}

}  // namespace brine::detail
