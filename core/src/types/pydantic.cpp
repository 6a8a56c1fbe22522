// pydantic's models. Their classes are the user's own, so they are told by what `BaseModel.__getstate__` saves.

#include "types/types.hpp"

#include <algorithm>

namespace brine::types {
namespace {

/// Besides `__dict__`: fields that the class does not declare, and private attributes in versions 2 and 1.
constexpr std::array more_fields{"__pydantic_extra__", "__pydantic_private__", "__private_attribute_values__"};

bool is_model(Object object) {
  const std::optional<Dict> state = object.state().value_or(Value()).get_if<Dict>();
  if (!state || state->size() < 2 || state->size() > 4) return false;
  const std::optional<Str> first = (*state->begin()).key.get_if<Str>();
  return first && first->view() == "__dict__" && only_attributes(object) &&
         (state->contains("__pydantic_fields_set__") || state->contains("__fields_set__"));
}

Entries part_of(Object model, std::string_view name) {
  const Value part = model.find_attr(name).value_or(Value());
  return part.is_none() ? Entries() : part.as<Entries>();
}

/// A root model is its one value.
std::optional<Value> root_of(Object model, Dict fields) {
  if (fields.size() != 1) return std::nullopt;
  const bool is_version_2 = model.find_attr("__pydantic_fields_set__").has_value();
  if (!is_version_2) return fields.find("__root__");
  return model.find_attr("__pydantic_extra__") ? std::nullopt : fields.find("root");
}

std::optional<Reading> read_model(Object model) {
  const std::optional<Dict> fields = model.attr("__dict__").get_if<Dict>();
  const auto is_empty = [&](const char* name) {
    const Value part = model.find_attr(name).value_or(Value());
    return part.is_none() || (part.kind() == Kind::dict && part.size() == 0);
  };
  if (!fields || !std::ranges::all_of(more_fields, is_empty)) return std::nullopt;
  const std::optional<Value> root = root_of(model, *fields);
  return root ? wrapper_of(*root) : Reading{Role::record, *fields};
}

Reading build_model(Object model, Builder& builder) {
  const Dict fields = builder.dict();
  std::size_t count = 0;
  const auto add = [&](const char* name) {
    const Entries part = part_of(model, name);
    builder.spend(part.size() * detail::price::built_entry);
    for (const auto [key, value] : part) builder.set_item(fields, key, value);
    count += part.size();
  };
  add("__dict__");
  std::ranges::for_each(more_fields, add);
  return {.role = Role::record, .content = fields, .is_partial = fields.size() < count};
}

}  // namespace

void add_pydantic(Registry& types) {
  types.add_type({.recognizes = is_model, .read = read_model, .build = build_model});
}

}  // namespace brine::types
