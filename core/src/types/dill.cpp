// dill and cloudpickle save built-in types, and some others, as a call that looks the type up.

#include "reading/guess.hpp"
#include "types/types.hpp"

#include <brine/internal/words.hpp>

#include <algorithm>
#include <charconv>

namespace brine::types {
namespace {

std::string_view text_argument(Object call, std::size_t index) {
  const std::optional<Str> text = index < call.args().size() ? call.args()[index].get_if<Str>() : std::nullopt;
  return text ? text->view() : "";
}

Object class_of(Object instance) { return instance.recipe().callee.as<Object>(); }

/// The built-in type that `_load_type(name)` gives, if it is plain data. dill for Python 2 has the names of `types`.
std::string_view loaded_type(Object lookup) {
  constexpr std::pair<std::string_view, std::string_view> older_names[] = {
      {"BooleanType", "bool"}, {"ComplexType", "complex"},     {"DictType", "dict"},   {"DictionaryType", "dict"},
      {"FloatType", "float"},  {"FrozenSetType", "frozenset"}, {"IntType", "int"},     {"ListType", "list"},
      {"LongType", "int"},     {"ObjectType", "object"},       {"SetType", "set"},     {"SliceType", "slice"},
      {"StringType", "str"},   {"TupleType", "tuple"},         {"UnicodeType", "str"}, {"XRangeType", "range"}};
  const std::string_view name = text_argument(lookup, 0);
  for (const auto& [older, own] : older_names) {
    if (name == older) return own;
  }
  constexpr std::string_view data_types =
      "bool bytearray bytes complex dict float frozenset int list object range set slice str tuple";
  return detail::is_one_of(name, data_types) ? name : "";
}

/// The value that the same call of the type itself gives.
std::optional<Reading> build_built_in(Object instance, Builder& builder) {
  if (instance.recipe().via != Via::call || detail::has_state(instance)) return std::nullopt;
  const std::vector<Value> args(instance.args().begin(), instance.args().end());
  builder.spend(args.size() * detail::price::node);
  return wrapper_of(builder.call(builder.global("builtins", loaded_type(class_of(instance))), args));
}

std::optional<Reading> read_only_argument(Object object) {
  return object.args().size() == 1 ? std::optional(wrapper_of(object.args()[0])) : std::nullopt;
}

/// A list of a dict's "keys", "values" or "items".
Reading dict_view(std::string_view part, Value dict, Builder& builder) {
  const List view = builder.list();
  builder.spend(dict.as<Entries>().size() * detail::price::built_entry);
  for (const auto [key, value] : dict.as<Entries>()) {
    builder.append(view, part == "keys" ? key : part == "values" ? value : builder.tuple({key, value}));
  }
  return {Role::sequence, view};
}

Reading build_dict_view(Object view, Builder& builder) {
  return dict_view(text_argument(class_of(view), 1), view.args()[0], builder);
}

const KnownType* row_for_loaded_type(Object lookup) {
  static const KnownType built_in{.build = build_built_in};
  static const KnownType mapping_proxy{.read = read_only_argument};
  static const KnownType ordinary;
  const std::string_view name = text_argument(lookup, 0);
  if (detail::is_one_of(name, "MappingProxyType DictProxyType")) return &mapping_proxy;
  if (name == "SimpleNamespace" || loaded_type(lookup) == "object") return &ordinary;
  return loaded_type(lookup).empty() ? nullptr : &built_in;
}

std::optional<Reading> build_loaded_type(Object lookup, Builder& builder) {
  const std::string_view name = loaded_type(lookup);
  return name.empty() ? std::nullopt : std::optional(Reading{Role::opaque, builder.global("builtins", name)});
}

/// `_getattr(dict, "keys", ...)`: the method that makes a view.
const KnownType* row_for_method(Object lookup) {
  static const KnownType view{.is_data = false, .role = Role::sequence, .build = build_dict_view};
  const std::optional<Object> owner = lookup.args().empty() ? std::nullopt : lookup.args()[0].get_if<Object>();
  const bool is_of_dict = owner && loaded_type(*owner) == "dict";
  return is_of_dict && detail::is_one_of(text_argument(lookup, 1), "keys values items") ? &view : nullptr;
}

/// `_eval_repr("range(0, 3)")`.
std::optional<Reading> build_range(Object call, Builder& builder) {
  constexpr std::string_view start = "range(";
  constexpr std::size_t longest = 80;
  std::string_view text = text_argument(call, 0);
  if (!text.starts_with(start) || !text.ends_with(')') || text.size() > longest) return std::nullopt;
  text = text.substr(start.size(), text.size() - start.size() - 1);
  std::vector<Value> bounds;
  while (!text.empty()) {
    std::int64_t bound = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bound);
    text.remove_prefix(end - text.data());
    if (error != std::errc{} || !(text.empty() || text.starts_with(", "))) return std::nullopt;
    text.remove_prefix(std::min<std::size_t>(text.size(), 2));
    bounds.emplace_back(bound);
  }
  if (bounds.size() == 2) bounds.emplace_back(1);
  return wrapper_of(builder.call(builder.global("builtins", "range"), bounds));
}

}  // namespace

void add_dill(Registry& types) {
  const std::string dill = "dill._dill dill.dill";
  const std::string cloudpickle = "cloudpickle.cloudpickle cloudpickle.cloudpickle_fast";
  types.add_type({.spellings = {{dill, "_load_type"}, {cloudpickle, "_builtin_type"}},
                  .build = build_loaded_type,
                  .instances = row_for_loaded_type});
  types.add_type({.spellings = {{dill, "_getattr"}}, .is_data = false, .instances = row_for_method});
  types.add_type({.spellings = {{dill, "_eval_repr"}}, .is_data = false, .build = build_range});
  types.add_type({.spellings = {{cloudpickle, "_make_dict_keys _make_dict_values"}}, .read = read_only_argument});
  types.add_type({.spellings = {{cloudpickle, "_make_dict_items"}},
                  .role = Role::sequence,
                  .build = [](Object view, Builder& builder) { return dict_view("items", view.args()[0], builder); }});
}

}  // namespace brine::types
