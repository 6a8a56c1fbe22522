// Django's models, query sets and MultiValueDict.

#include "graph/describe.hpp"
#include "types/types.hpp"

namespace brine::types {
namespace {

bool is_bookkeeping(Value name) {
  return name == "_state" || name == "_django_version" || name == "_prefetched_objects_cache";
}

/// The columns and annotations, and then the related objects that had been fetched.
std::optional<Reading> build_django_model(Object model, Builder& builder) {
  const std::optional<Dict> attributes = model.state().value_or(Value()).get_if<Dict>();
  if (!attributes || !Value(model).earlier_states().empty()) return std::nullopt;
  const Dict fields = builder.dict();
  const auto add = [&](std::optional<Value> part) {
    const Entries entries = part && part->kind() == Kind::dict ? part->as<Entries>() : Entries();
    builder.spend(entries.size() * detail::price::built_entry);
    for (const auto [name, value] : entries) {
      if (!is_bookkeeping(name) && !fields.contains(name)) builder.set_item(fields, name, value);
    }
  };
  add(*attributes);
  add(attributes->find("_state").value_or(Value()).find_attr("fields_cache"));
  add(attributes->find("_prefetched_objects_cache"));
  return Reading{Role::record, fields};
}

/// "shop.Order", from the app's label and the model's name.
std::string model_name(Object model) {
  const Value label = model.args().empty() ? Value() : model.args()[0];
  if (label.kind() != Kind::tuple || label.size() != 2) return detail::brief(label);
  return label[0].as<std::string>() + '.' + label[1].as<std::string>();
}

/// Projects derive their own. Pickling one always fetches its rows.
bool is_query_set(Object object) {
  constexpr std::size_t fewest_attributes = 10;
  const std::optional<Dict> attributes = object.state().value_or(Value()).get_if<Dict>();
  return attributes && attributes->size() >= fewest_attributes && attributes->contains("_result_cache") &&
         attributes->contains("_django_version");
}

std::optional<Reading> read_query_set(Object rows) {
  const std::optional<List> fetched = rows.attr("_result_cache").get_if<List>();
  return fetched ? std::optional(Reading{Role::sequence, *fetched}) : std::nullopt;
}

/// Its entries have only the last value for each key; `_data` has the lists.
std::optional<Reading> read_multi_value_dict(Object values) {
  const std::optional<Dict> lists = values.find_attr("_data").value_or(Value()).get_if<Dict>();
  return lists ? std::optional(Reading{Role::mapping, *lists}) : std::nullopt;
}

}  // namespace

void add_django(Registry& types) {
  types.add_type({.spellings = {{"django.db.models.base", "model_unpickle"}},
                  .role = Role::record,
                  .build = build_django_model,
                  .name = model_name});
  types.add_type({.recognizes = is_query_set, .role = Role::sequence, .read = read_query_set});
  types.add_type(
      {.spellings = {{"django.utils.datastructures", "MultiValueDict"}, {"django.http.request", "QueryDict"}},
       .role = Role::mapping,
       .read = read_multi_value_dict});
  types.add_type({.spellings = {{"django.db.models.base", "ModelState"},
                                {"django.db.models.fetch_modes", "FETCH_ONE FETCH_PEERS FETCH_RAISE RAISE"},
                                {"django.utils.safestring", "SafeString SafeText"}}});
}

}  // namespace brine::types
