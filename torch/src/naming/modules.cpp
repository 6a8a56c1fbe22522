// What `state_dict()` gives for a pickled module, worked out from its attributes alone.

#include <brine/internal/stand_ins.hpp>

#include "naming/tensor_graph.hpp"

namespace brine::detail {
namespace {

/// Follows indices through tuples and lists. None if they lead nowhere.
Value item_at(Value value, std::initializer_list<std::size_t> indices) {
  for (const std::size_t index : indices) {
    const std::optional<Items> items = find_items(value);
    if (!items || index >= items->size()) return {};
    value = (*items)[index];
  }
  return value;
}

/// `torch.fx` pickles a module as a call, with the module's attributes as the first argument.
std::optional<Dict> traced_attributes(Object object) {
  if (!object.is_a("torch.fx.graph_module", "reduce_graph_module") || object.args().empty()) return std::nullopt;
  return object.args()[0].get_if<Dict>();
}

Value attribute_or_none(Object object, std::string_view name) {
  const std::optional<Dict> traced = traced_attributes(object);
  return (traced ? traced->find(name) : object.find_attr(name)).value_or(Value());
}

/// Quantized modules keep their output's scale and zero point as numbers, and save them as `torch.tensor(number)`.
void link_number(const char* name, Value number, TensorGraph& graph) {
  if (const auto integer = number.get_if<std::int64_t>()) {
    graph.link({name}, Tensor(std::vector{*integer}, {}));
  } else if (const auto real = number.get_if<double>()) {
    graph.link({name}, Tensor(Tensor(std::vector{*real}, {}).to_vector<float>(), {}));
  } else {
    graph.link({name}, number);
  }
}

bool is_quantized_class(Object module, std::string_view name_start) {
  const std::optional<Global> type = module.type();
  return type && type->name().starts_with(name_start) && type->module().starts_with("torch.") &&
         type->module().substr(0, 64).find(".quantized.") != std::string_view::npos;
}

/// An attribute that is an object of PyTorch's C++ code. Its state is (contents, class name).
std::optional<Object> packed_attribute(Object module, std::string_view name) {
  const auto object = attribute_or_none(module, name).get_if<Object>();
  return object && object->is_a("torch", "ScriptObject") && object->state() ? object : std::nullopt;
}

/// The entries that the quantized modules add to their state dict by code of their own.
void link_quantized_entries(Object module, Entries children, TensorGraph& graph) {
  if (children.contains("_packed_params") || is_quantized_class(module, "QFunctional")) {
    link_number("scale", attribute_or_none(module, "scale"), graph);
    link_number("zero_point", attribute_or_none(module, "zero_point"), graph);
  }
  if (const auto linear = packed_attribute(module, "_packed_params")) {
    graph.link({"_packed_params"}, item_at(*linear->state(), {0}));
  }
  if (const auto embedding = packed_attribute(module, "_packed_weight")) {
    graph.link({"_packed_weight"}, item_at(*embedding->state(), {0, 1, 0}));
  }
  for (const char* name : {"param", "_packed_weight_ih", "_packed_weight_hh"}) {
    if (const auto recurrent = packed_attribute(module, name)) graph.link({name}, *recurrent);
  }
}

bool link_quantized_convolution(Object module, TensorGraph& graph) {
  const auto state = module.state()->get_if<Tuple>();
  if (!state || state->size() != 15 || !is_quantized_class(module, "Conv")) return false;
  graph.link({"weight"}, (*state)[10]);
  graph.link({"bias"}, (*state)[11]);
  link_number("scale", (*state)[12], graph);
  link_number("zero_point", (*state)[13], graph);
  return true;
}

bool link_python_module(Object module, TensorGraph& graph) {
  const auto parameters = attribute_or_none(module, "_parameters").get_if<Dict>();
  if (!parameters) return false;
  const auto buffers = attribute_or_none(module, "_buffers").get_if<Dict>();
  const auto children = attribute_or_none(module, "_modules").get_if<Dict>();
  if (!buffers || !children) return false;

  const auto transient = attribute_or_none(module, "_non_persistent_buffers_set").get_if<Set>();
  for (const auto [name, parameter] : *parameters) graph.link({nullptr, name}, parameter);
  for (const auto [name, buffer] : *buffers) {
    const auto text = name.get_if<Str>();
    if (transient && text) graph.work().spend(text->view().size());
    const bool is_transient = transient && text && transient->contains(name);
    graph.link({nullptr, name}, buffer, is_transient ? Visibility::hidden : Visibility::listed);
  }
  link_quantized_entries(module, *children, graph);
  for (const auto [name, child] : *children) graph.link({nullptr, name}, child);
  return true;
}

const ScriptClass* script_class_of(Value value, TensorGraph& graph) {
  const ScriptClasses* classes = graph.options().script_classes;
  const auto object = value.get_if<Object>();
  const std::optional<Global> type = classes && object ? object->type() : std::nullopt;
  if (!type) return nullptr;
  graph.work().spend(type->module().size() + type->name().size());
  const auto found = classes->find(std::string(type->module()).append(".").append(type->name()));
  return found == classes->end() ? nullptr : &found->second;
}

bool link_script_module(Object module, TensorGraph& graph) {
  const ScriptClass* type = script_class_of(module, graph);
  if (!type) return false;
  for (const std::vector<std::string>* names : {&type->parameters, &type->buffers}) {
    for (const std::string& name : *names) {
      graph.work().spend(name.size() * (1 + Value(module).earlier_states().size()));
      graph.link({name.c_str()}, attribute_or_none(module, name));
    }
  }
  for (const auto [name, attribute] : attributes_of(module, graph)) {
    if (script_class_of(attribute, graph)) graph.link({nullptr, name}, attribute);
  }
  return true;
}

}  // namespace

bool link_state_dict(Object object, TensorGraph& graph) {
  if (!object.state()) return traced_attributes(object) && link_python_module(object, graph);
  return link_script_module(object, graph) || link_python_module(object, graph) ||
         link_quantized_convolution(object, graph);
}

}  // namespace brine::detail
