// What `state_dict()` gives for a pickled module, worked out from its attributes alone.

#include "naming/modules.hpp"

#include <brine/internal/hash.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/internal/walk.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

namespace brine::detail {
namespace {

using pytorch::Tensor;
using ModuleEntries = std::vector<ModuleEntry>;
using EntryRole = ModuleEntry::Role;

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
ModuleEntry number_entry(const char* name, Value number) {
  ModuleEntry entry{{name}, number};
  if (const auto integer = number.get_if<std::int64_t>()) {
    entry.made = Tensor(std::vector{*integer}, {});
  } else if (const auto real = number.get_if<double>()) {
    entry.made = Tensor(Tensor(std::vector{*real}, {}).to_vector<float>(), {});
  }
  return entry;
}

/// PyTorch moves its classes between modules, and derives many from one, so a part of each name is asked for.
bool is_torch_class(Object object, std::string_view in_module, std::string_view in_name) {
  constexpr std::size_t longest = 100;
  const std::optional<Global> type = object.type();
  return type && type->module().starts_with("torch.") &&
         type->module().substr(0, longest).find(in_module) != std::string_view::npos &&
         type->name().substr(0, longest).find(in_name) != std::string_view::npos;
}

/// PyTorch's classes whose `_version` is not 1, by a part of their module and of their name. The first match counts.
/// A pickle does not hold it, and `load_state_dict` expects the entries of an older form without it.
struct ClassVersion {
  std::string_view module;
  std::string_view name;
  std::int64_t version;
};

constexpr ClassVersion class_versions[] = {
    {".sparse.quantized.", "", 1},
    {".quantized.reference.", "", 1},
    {".quantized.dynamic.", "Linear", 4},
    {".quantized.dynamic.", "Cell", 1},
    {".quantized.dynamic.", "LSTM", 2},
    {".quantized.dynamic.", "GRU", 2},
    {".quantized.", "Linear", 3},
    {".quantized.", "BNReLU", 2},
    {".intrinsic.qat.", "ConvBn", 2},
    {"", "BatchNorm", 2},
    {"", "InstanceNorm", 2},
    {".observer", "MinMaxObserver", 3},
    {".observer", "HistogramObserver", 3},
};

std::optional<Object> packed_attribute(Object module, std::string_view name) {
  const auto object = attribute_or_none(module, name).get_if<Object>();
  return object && script_object_state(*object) ? object : std::nullopt;
}

/// The entries that the quantized modules add to their state dict by code of their own.
void add_quantized_entries(Object module, Entries children, ModuleEntries& entries) {
  if (children.contains("_packed_params") || is_torch_class(module, ".quantized.", "QFunctional")) {
    entries.push_back(number_entry("scale", attribute_or_none(module, "scale")));
    entries.push_back(number_entry("zero_point", attribute_or_none(module, "zero_point")));
  }
  if (const auto linear = packed_attribute(module, "_packed_params")) {
    entries.push_back({{"dtype"}, attribute_or_none(module, "dtype")});
    entries.push_back({{"_packed_params"}, item_at(*linear->state(), {0})});
  }
  if (const auto embedding = packed_attribute(module, "_packed_weight")) {
    entries.push_back({{"dtype"}, attribute_or_none(module, "dtype")});
    entries.push_back({{"_packed_weight"}, item_at(*embedding->state(), {0, 1, 0})});
  }
  for (const char* name : {"param", "_packed_weight_ih", "_packed_weight_hh"}) {
    if (const auto recurrent = packed_attribute(module, name)) entries.push_back({{name}, *recurrent});
  }
}

std::optional<ModuleEntries> quantized_convolution_entries(Object module) {
  const auto state = module.state().value_or(Value()).get_if<Tuple>();
  if (!state || state->size() != 15 || !is_torch_class(module, ".quantized.", "Conv")) return std::nullopt;
  return ModuleEntries{{{"weight"}, (*state)[10]},
                       {{"bias"}, (*state)[11]},
                       number_entry("scale", (*state)[12]),
                       number_entry("zero_point", (*state)[13])};
}

/// `torch.compile` wraps a module, and pickles the wrapper as a call.
std::optional<ModuleEntries> compiled_module_entries(Object module) {
  if (!module.is_a("torch._dynamo.eval_frame", "OptimizedModule") || module.args().empty()) return std::nullopt;
  return ModuleEntries{{{"_orig_mod"}, module.args()[0], EntryRole::submodule}};
}

void add_buffers(Object module, Dict buffers, ModuleEntries& entries, Account& work) {
  if (buffers.empty()) return;
  const Value names = attribute_or_none(module, "_non_persistent_buffers_set");
  const auto text_of = [&](Value name) {
    const std::string_view text = name.kind() == Kind::str ? name.as<Str>().view() : std::string_view();
    work.spend(price::hashed_node + text.size());
    return text;
  };
  boost::unordered_flat_set<std::string_view, SeededHash> transient;
  for (const Value name : find_items(names).value_or(Items())) transient.insert(text_of(name));
  for (const auto [name, buffer] : buffers) {
    const bool is_transient = name.kind() == Kind::str && transient.contains(text_of(name));
    entries.push_back({{{}, name}, buffer, is_transient ? EntryRole::transient : EntryRole::content});
  }
}

std::optional<ModuleEntries> python_module_entries(Object module, Account& work) {
  const auto parameters = attribute_or_none(module, "_parameters").get_if<Dict>();
  if (!parameters) return std::nullopt;
  const auto buffers = attribute_or_none(module, "_buffers").get_if<Dict>();
  const auto children = attribute_or_none(module, "_modules").get_if<Dict>();
  if (!buffers || !children) return std::nullopt;

  work.spend_nodes(parameters->size() + buffers->size() + children->size());
  ModuleEntries entries;
  for (const auto [name, parameter] : *parameters) entries.push_back({{{}, name}, parameter});
  add_buffers(module, *buffers, entries, work);
  add_quantized_entries(module, *children, entries);
  for (const auto [name, child] : *children) entries.push_back({{{}, name}, child, EntryRole::submodule});
  return entries;
}

const ScriptClass* script_class_of(Value value, const ScriptClasses* classes, Account& work) {
  const auto object = value.get_if<Object>();
  const std::optional<Global> type = classes && !classes->empty() && object ? object->type() : std::nullopt;
  if (!type) return nullptr;
  work.spend(price::hashed_node + type->module().size() + type->name().size());
  const auto found = classes->find(std::string(type->module()).append(".").append(type->name()));
  return found == classes->end() ? nullptr : &found->second;
}

std::optional<ModuleEntries> script_module_entries(Object module, const ScriptClasses* classes, Account& work) {
  const ScriptClass* type = module.state() ? script_class_of(module, classes, work) : nullptr;
  if (!type) return std::nullopt;
  ModuleEntries entries;
  for (const std::vector<std::string>* names : {&type->parameters, &type->buffers}) {
    for (const std::string& name : *names) {
      work.spend(1 + Value(module).earlier_states().size(), price::hashed_node + name.size());
      entries.push_back({{name}, attribute_or_none(module, name)});
    }
  }
  const Runs runs(module, work);
  if (const Run* attributes = runs.find(Place::attributes)) {
    attributes->for_each_compound(work, [&](Entry child) {
      if (script_class_of(child.value, classes, work))
        entries.push_back({{{}, child.key}, child.value, EntryRole::submodule});
    });
  }
  return entries;
}

}  // namespace

std::optional<ModuleEntries> module_entries(Object object, const ScriptClasses* script_classes, Budget& budget) {
  if (auto entries = script_module_entries(object, script_classes, budget.work())) return entries;
  if (auto entries = python_module_entries(object, budget.work())) return entries;
  if (auto entries = compiled_module_entries(object)) return entries;
  return quantized_convolution_entries(object);
}

std::int64_t module_version(Object module) {
  if (const auto own = module.find_attr("_version").value_or(Value()).get_if<std::int64_t>()) return *own;
  for (const ClassVersion& row : class_versions) {
    if (is_torch_class(module, row.module, row.name)) return row.version;
  }
  return 1;
}

std::optional<Value> script_object_state(Object object) {
  return object.is_a("torch", "ScriptObject") ? object.state() : std::nullopt;
}

}  // namespace brine::detail
