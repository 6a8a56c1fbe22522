// The links of containers, objects and tensors: the table of names in docs/tensors.md.

#include <brine/internal/numpy.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/internal/walk.hpp>
#include <brine/python.hpp>

#include <fmt/core.h>

#include "naming/tensor_graph.hpp"
#include "tensor/calls.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

using enum Visibility;

Value index_key(std::size_t index) { return static_cast<std::int64_t>(index); }

/// What lies in these places has no fixed name.
bool is_hidden_place(Place place) {
  return place == Place::earlier_states || place == Place::calls || place == Place::type || place == Place::keys;
}

void link_run(const Run& run, Visibility visibility, TensorGraph& graph) {
  const std::string_view word = word_for(run.place());
  run.for_each_compound(graph.budget().work(), [&](Entry child) {
    const Label label{word, run.is_single() ? std::nullopt : std::optional(child.key)};
    graph.link(label, child.value, is_hidden_place(run.place()) ? hidden : visibility);
  });
}

void link_as_saved(Value value, Visibility visibility, TensorGraph& graph) {
  for (const Run& run : Runs(value, graph.budget().work())) {
    if (run.place() == Place::entries) graph.expect_links(run.size(), run[0].value);
    link_run(run, visibility, graph);
    link_run(run.keys(), hidden, graph);
  }
}

void link_items(Items items, TensorGraph& graph) {
  graph.budget().work().spend(items.size(), price::skipped_node);
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (is_compound(items[index])) graph.link({{}, index_key(index)}, items[index]);
  }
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
    graph.budget().work().spend(price::rethrown_exception);
    return std::nullopt;
  }
}

void link_object_array(Value array, Items elements, TensorGraph& graph) {
  const std::optional<numpy::Shape> shape = shape_if_sound(array, graph);
  if (!shape || shape->size() == 1 || std::cmp_not_equal(element_count(*shape), elements.size())) {
    return link_items(elements, graph);
  }
  if (shape->empty()) return graph.link({}, elements[0]);
  graph.budget().work().spend_nodes(elements.size());
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (is_compound(elements[index])) graph.link({graph.keep(index_text(index, *shape))}, elements[index]);
  }
}

/// What a subclass of `ndarray` saved besides the elements.
void link_array_state(Value array, TensorGraph& graph) {
  std::size_t index = 0;
  for (const Value state : numpy::own_state(array)) {
    if (state.kind() == Kind::dict) {
      link_as_saved(state, hidden, graph);
    } else {
      graph.link({word_for(Place::state), index_key(index)}, state, hidden);
    }
    ++index;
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
    return link_array_state(object, graph);
  }
  if (numpy::is_dtype(object)) return;
  // Python 2 passes a deque's items as an argument.
  const auto items = python::type_of(object) == python::Type::deque ? find_items(object) : std::nullopt;
  if (items) link_items(*items, graph);
  link_as_saved(object, items || link_module(object, graph) ? hidden : listed, graph);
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
    graph.link({{}, index_key(index)}, std::move(components[index]));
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
  const auto pair = state.get_if<Tuple>();  // `__dict__` and slots
  for (const Value part : {pair ? (*pair)[0] : state, pair ? (*pair)[1] : Value()}) {
    for (const auto [key, value] : find_entries(part).value_or(Entries())) {
      if (!is_nested || !is_part_of_jagged(key)) graph.link({{}, key}, value, visibility);
    }
  }
}

}  // namespace

void link_contents(Value value, TensorGraph& graph) {
  if (const auto object = value.get_if<Object>()) return link_object(*object, graph);
  link_as_saved(value, listed, graph);
}

bool link_tensor_parts(Value value, const Tensor& tensor, TensorGraph& graph) {
  link_array_state(value, graph);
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
