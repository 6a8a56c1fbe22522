// The links of containers, objects and tensors: the table of names in docs/tensors.md.

#include <brine/internal/numpy.hpp>
#include <brine/internal/stand_ins.hpp>

#include <fmt/core.h>

#include "naming/tensor_graph.hpp"
#include "tensor/calls.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

using enum Visibility;

Value index_key(std::size_t index) { return static_cast<std::int64_t>(index); }

void link_items(Items items, const char* word, Visibility visibility, TensorGraph& graph) {
  std::size_t index = 0;
  for (const Value item : items) graph.link({word, index_key(index++)}, item, visibility);
}

/// A tensor inside a key has no fixed name, so it is hidden.
template <class Range>
void link_entries(const Range& entries, const char* word, Visibility visibility, TensorGraph& graph) {
  std::size_t index = 0;
  for (const auto [key, value] : entries) {
    graph.link({word, key}, value, visibility);
    if (key.kind() != Kind::str) graph.link({"keys", index_key(index)}, key, hidden);
    ++index;
  }
}

/// The dicts of a state that holds attributes: `__dict__`, slots or both.
std::vector<Entries> attribute_dicts(Value state) {
  std::vector<Entries> dicts;
  const auto pair = state.get_if<Tuple>();
  for (const Value part : {pair ? (*pair)[0] : state, pair ? (*pair)[1] : Value()}) {
    if (const std::optional<Entries> entries = find_entries(part)) dicts.push_back(*entries);
  }
  return dicts;
}

/// Attributes come before the arguments in a list of names, and any other state after them.
void link_other_state(Value value, Visibility visibility, TensorGraph& graph) {
  const std::optional<Value> state = value.state();
  if (!state) return;
  if (!is_attribute_state(*state)) graph.link({"state"}, *state, visibility);
  link_items(value.earlier_states(), "earlier_states", hidden, graph);
}

void link_record(Object object, Visibility visibility, TensorGraph& graph) {
  link_entries(object.entries(), nullptr, visibility, graph);
  link_items(object.items(), nullptr, visibility, graph);
  link_entries(attributes_of(object, graph.budget().work()), nullptr, visibility, graph);
  link_items(object.args(), "args", visibility, graph);
  link_entries(object.kwargs(), "kwargs", visibility, graph);
  link_other_state(object, visibility, graph);
  graph.link({"class"}, object.recipe().callee, hidden);
}

/// "1.2" for the element at [1, 2].
std::string index_text(std::uint64_t element, const numpy::Shape& shape) {
  std::string text;
  for (std::size_t dim = shape.size(); dim-- > 0; element /= shape[dim]) {
    text = fmt::format("{}{}{}", dim > 0 ? "." : "", element % shape[dim], text);
  }
  return text;
}

std::optional<numpy::Shape> shape_if_sound(Value array, TensorGraph& graph) {
  try {
    return read_numpy_array(array, graph.budget().limits(), graph.budget().work()).shape();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    graph.budget().work().spend_nodes(exception_cost);
    return std::nullopt;
  }
}

void link_object_array(Value array, Items elements, TensorGraph& graph) {
  const std::optional<numpy::Shape> shape = shape_if_sound(array, graph);
  if (!shape || shape->size() == 1 || std::cmp_not_equal(element_count(*shape), elements.size())) {
    return link_items(elements, nullptr, listed, graph);
  }
  if (shape->empty()) return graph.link({}, elements[0]);
  graph.budget().work().spend_nodes(elements.size());
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (may_hold_tensor(elements[index])) graph.link({graph.keep(index_text(index, *shape))}, elements[index]);
  }
}

/// Returns whether the object is a module.
bool link_module(Object object, TensorGraph& graph) {
  const auto entries = module_entries(object, graph.options().script_classes, graph.budget());
  if (!entries) return false;
  for (const ModuleEntry& entry : *entries) {
    if (entry.made) {
      graph.link(entry.label, *entry.made);
    } else {
      graph.link(entry.label, entry.value, entry.role == ModuleEntry::Role::transient ? hidden : listed);
    }
  }
  return true;
}

void link_object(Object object, TensorGraph& graph) {
  if (numpy::is_array(object)) {
    if (const std::optional<Items> elements = find_array_objects(object)) link_object_array(object, *elements, graph);
    return;
  }
  if (numpy::is_dtype(object)) return;
  // Python 2 passes a deque's items as an argument.
  const auto items = object.is_a("collections", "deque") ? find_items(object) : std::nullopt;
  if (items) link_items(*items, nullptr, listed, graph);
  link_record(object, items || link_module(object, graph) ? hidden : listed, graph);
}

/// Returns whether the components could be read.
bool link_components(const Tensor& nested, TensorGraph& graph) {
  graph.budget().memory().spend(components_cost(nested));
  std::vector<Tensor> components;
  try {
    components = nested.components();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::no_data && error.code() != ErrorCode::unsupported) throw;
    return false;
  }
  for (std::size_t index = 0; index < components.size(); ++index) {
    graph.link({nullptr, index_key(index)}, std::move(components[index]));
  }
  return true;
}

/// A jagged tensor repeats its own parts among its attributes.
bool is_part_of_jagged(Value key) {
  return key == "_values" || key == "_offsets" || key == "_lengths" || key == "_metadata_cache";
}

void link_tensor_state(Value state, const Tensor& tensor, TensorGraph& graph) {
  const bool is_nested = tensor.layout() == pytorch::Layout::nested;
  // The attributes of a wrapper subclass are all the data that it has.
  const Visibility visibility =
      is_wrapper_subclass(tensor) || (storages_of(tensor).empty() && !is_nested) ? listed : hidden;
  if (!is_attribute_state(state)) return graph.link({"state"}, state, visibility);
  for (const Entries attributes : attribute_dicts(state)) {
    for (const auto [key, value] : attributes) {
      if (!is_nested || !is_part_of_jagged(key)) graph.link({nullptr, key}, value, visibility);
    }
  }
}

}  // namespace

std::vector<Entry> attributes_of(Value value, Account& work) {
  if (!value.state()) return {};
  for (const Value state : value.earlier_states()) {
    if (!is_attribute_state(state)) continue;
    for (const Entries attributes : attribute_dicts(state)) work.spend_nodes(attributes.size());
  }
  std::vector<Entry> attributes = value.attrs();
  work.spend_nodes(attributes.size());
  return attributes;
}

void link_contents(Value value, TensorGraph& graph) {
  if (const auto object = value.get_if<Object>()) return link_object(*object, graph);
  if (const auto dict = value.get_if<Dict>()) {
    if (!dict->empty()) graph.expect_links(dict->size(), (*dict->begin()).value);
    link_entries(*dict, nullptr, listed, graph);
  } else if (const auto persistent = value.get_if<Persistent>()) {
    graph.link({"id"}, persistent->id());
  } else {
    return link_items(value.as<Items>(), nullptr, listed, graph);
  }
  link_entries(attributes_of(value, graph.budget().work()), nullptr, listed, graph);
  link_other_state(value, listed, graph);
}

bool link_tensor_parts(Value value, const Tensor& tensor, TensorGraph& graph) {
  const bool is_split = tensor.layout() == pytorch::Layout::nested && link_components(tensor, graph);
  const auto object = value.get_if<Object>();
  if (const std::optional<Value> state = object ? tensor_state(*object) : std::nullopt) {
    link_tensor_state(*state, tensor, graph);
  }
  if (const std::optional<Value> state = value.state()) {
    if (is_attribute_state(*state)) link_tensor_state(*state, tensor, graph);
    if (const std::optional<Value> gradient = object ? saved_gradient(*object) : std::nullopt) {
      graph.link({"grad"}, *gradient, hidden);
    }
  }
  return !is_split;
}

}  // namespace brine::detail
