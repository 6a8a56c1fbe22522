// OmegaConf's configurations, as `to_container` gives them: an interpolation stays the text "${...}", and a value that
// is missing stays "???".

#include "types/types.hpp"

namespace brine::types {
namespace {

enum class ConfigNode { value, container };

/// Version 1 has the same attributes with no underscore.
std::optional<Value> held_by(Object node) {
  const std::optional<Dict> attributes = only_attributes(node);
  if (!attributes) return std::nullopt;
  for (const char* name : {"_val", "_content", "val", "content"}) {
    if (const std::optional<Value> held = attributes->find(name)) return held;
  }
  return std::nullopt;
}

/// The value in a node that holds one. A union holds such a node in turn.
Value unwrapped(Value node) {
  for (int level = 0; level < 2; ++level) {
    const auto* kind = tag_of<ConfigNode>(node);
    if (kind != nullptr && *kind == ConfigNode::value) node = held_by(node.as<Object>()).value_or(node);
  }
  return node;
}

std::optional<Reading> read_value_node(Object node) {
  const Value held = unwrapped(node);
  const auto* kind = tag_of<ConfigNode>(held);
  return kind != nullptr && *kind == ConfigNode::value ? std::nullopt : std::optional(wrapper_of(held));
}

std::optional<Reading> build_config(Object config, Builder& builder) {
  const std::optional<Value> held = held_by(config);
  if (!held || held->kind() == Kind::object) return std::nullopt;
  if (const std::optional<Dict> nodes = held->get_if<Dict>()) {
    builder.spend(nodes->size() * detail::price::built_reading);
    const Dict settings = builder.dict();
    for (const auto [key, node] : *nodes) builder.set_item(settings, key, unwrapped(node));
    return Reading{Role::mapping, settings};
  }
  if (held->kind() != Kind::list && held->kind() != Kind::tuple) return wrapper_of(*held);  // None, "???" or "${...}"
  builder.spend(held->size() * detail::price::built_reading);
  const List settings = builder.list();
  for (const Value node : held->as<Items>()) builder.append(settings, unwrapped(node));
  return Reading{Role::sequence, settings};
}

}  // namespace

void add_omegaconf(Registry& types) {
  types.add_type({.spellings = {{"omegaconf.dictconfig", "DictConfig"},
                                {"omegaconf.listconfig", "ListConfig"},
                                {"omegaconf.tupleconfig", "TupleConfig"}},
                  .build = build_config,
                  .tag = ConfigNode::container});
  types.add_type({.spellings = {{"omegaconf.nodes", "AnyNode BooleanNode BytesNode EnumNode FloatNode IntegerNode"},
                                {"omegaconf.nodes", "InterpolationResultNode LiteralNode NoneNode PathNode StringNode"},
                                {"omegaconf.nodes", "UntypedNode"},
                                {"omegaconf.base", "UnionNode"}},
                  .read = read_value_node,
                  .tag = ConfigNode::value});
  types.add_type({.spellings = {{"omegaconf.base", "ContainerMetadata Metadata"}, {"typing", "Any"}}});
}

}  // namespace brine::types
