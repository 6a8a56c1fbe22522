// UserDict, UserList, UserString and ChainMap. Their subclasses have other names, and read as ordinary instances.

#include "types/types.hpp"

namespace brine::types {
namespace {

std::optional<Reading> read_user_container(Object object) {
  const std::optional<Dict> attributes = object.state().value_or(Value()).get_if<Dict>();
  const std::optional<Value> data = attributes ? attributes->find("data") : std::nullopt;
  if (!data) return std::nullopt;
  Reading reading = wrapper_of(*data);
  reading.is_partial = reading.is_partial || attributes->size() > 1 || !object.entries().empty();
  return reading;
}

/// Keys come in the order of the last map first, as in Python. A value that an earlier map hides is left out.
std::optional<Reading> build_chain_map(Object chain, Builder& builder) {
  const std::optional<Dict> attributes = only_attributes(chain);
  if (!attributes) return std::nullopt;
  const auto maps = (*attributes)["maps"].as<Items>();
  const Dict merged = builder.dict();
  std::size_t entry_count = 0;
  bool is_partial = attributes->size() > 1;
  for (std::size_t index = maps.size(); index-- > 0;) {
    const std::optional<Reading> map = reading_as(maps[index], Role::mapping);
    if (!map) return std::nullopt;
    const auto entries = map->content.as<Entries>();
    builder.spend((1 + entries.size()) * detail::price::built_entry);
    for (const auto [key, value] : entries) builder.set_item(merged, key, value);
    entry_count += entries.size();
    is_partial = is_partial || map->is_partial;
  }
  return Reading{.role = Role::mapping, .content = merged, .is_partial = is_partial || merged.size() < entry_count};
}

}  // namespace

void add_collections(Registry& types) {
  types.add_type({.spellings = {{"collections", "UserDict UserList UserString"}, {"UserDict", "IterableUserDict"}},
                  .read = read_user_container});
  types.add_type({.spellings = {{"collections", "ChainMap"}}, .role = Role::mapping, .build = build_chain_map});
}

}  // namespace brine::types
