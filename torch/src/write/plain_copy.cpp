#include "write/plain_copy.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/stand_ins.hpp>
#include <brine/python.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>
#include <brine/text.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "naming/naming.hpp"
#include "state_dict/name_list.hpp"
#include "tensor/calls.hpp"
#include "tensor/factories.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

constexpr std::size_t longest_plain_integer = 255;  // bytes: `weights_only` has no LONG4
constexpr std::size_t bytes_per_copied_value = 96;  // in the copy, the memo and the pickle
constexpr std::size_t bytes_per_container = 192;    // further, with its naming
constexpr std::size_t most_modules = 64;            // naming one may walk the whole graph

constexpr std::string_view merged_keys = "written with only the last of the keys that read alike";

bool is_dtype_or_scheme(Global global) {
  const std::optional<DType> dtype = find_dtype(global.name());
  return global.module() == "torch" &&
         (dtype || global.name() == "per_tensor_affine" || global.name() == "per_channel_affine");
}

bool is_plain_scalar(Value value) {
  switch (value.kind()) {
    case Kind::none:
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::complex:
    case Kind::str: return true;
    case Kind::big_integer: return value.as<BigInt>().bytes().size() <= longest_plain_integer;
    case Kind::bytes: return !value.as<ByteSpan>().empty();  // an empty one is a call to `bytes`
    case Kind::global: return is_dtype_or_scheme(value.as<Global>());
    default: return false;
  }
}

std::optional<Global> class_of(Value value) {
  const std::optional<Object> object = value.get_if<Object>();
  return object ? object->type() : value.get_if<Global>();
}

/// The class of a value, for a note.
std::string class_name_of(Value value) {
  const std::optional<Global> type = class_of(value);
  if (!type) return std::string(name_of(value.kind()));
  return fmt::format("{:.100}.{:.100}", type->module(), type->name());
}

class PlainCopier {
 public:
  PlainCopier(const Document& source, const Limits& limits)
      : source_(source), limits_(limits), memory_(&Limits::memory, limits), work_(&Limits::work, limits) {}

  PlainCopy run() && {
    const Value root = copy(source_.root());
    while (!unfilled_.empty()) {
      const auto [original, container] = unfilled_.back();
      unfilled_.pop_back();
      fill(original, container);
    }
    std::vector<std::string> notes;
    for (const auto& [outcome, classes] : changes_) {
      NameList list;
      for (const std::string& name : classes) list.add(name);
      notes.push_back(fmt::format("{}: {}", outcome, list.text()));
    }
    return {std::move(builder_).finish(root), std::move(notes)};
  }

 private:
  /// Dicts and lists are made empty and filled later, so only tuples in tuples need a stack, and they form no cycle.
  Value copy(Value value) {
    struct OpenTuple {
      Tuple original;
      std::vector<Value> items;
    };
    std::vector<OpenTuple> open;
    while (true) {
      memory_.spend(bytes_per_copied_value);
      value = unboxed(value);
      std::optional<Value> made = find_copy(value);
      if (!made && value.kind() == Kind::tuple) {
        open.push_back({value.as<Tuple>(), {}});
      } else {
        if (!made) made = remember(value, copy_other_than_tuple(value));
        if (open.empty()) return *made;
        open.back().items.push_back(*made);
      }
      while (open.back().items.size() == open.back().original.size()) {
        const Value tuple = remember(open.back().original, builder_.tuple(open.back().items));
        open.pop_back();
        if (open.empty()) return tuple;
        open.back().items.push_back(tuple);
      }
      value = open.back().original[open.back().items.size()];
    }
  }

  /// The one element of an object array with no dimensions, which is how `numpy.save` holds a dict.
  Value unboxed(Value value) {
    while (numpy::is_array(value)) {
      const std::optional<Items> elements = find_array_objects(value);
      if (!elements || elements->size() != 1 || !read_numpy_array(value, limits_, work_).shape().empty()) break;
      memory_.spend(bytes_per_copied_value);  // which also ends a cycle of such arrays
      value = changed(value, "written as its one element", (*elements)[0]);
    }
    return value;
  }

  std::optional<Value> find_copy(Value value) const {
    if (value.identity() == nullptr) return value;
    const auto found = copies_.find(value.identity());
    return found == copies_.end() ? std::nullopt : std::optional(found->second);
  }

  Value remember(Value original, Value made) { return copies_[original.identity()] = made; }

  Value copy_other_than_tuple(Value value) {
    if (is_plain_scalar(value)) return copy_scalar(value);
    switch (value.kind()) {
      case Kind::bytes: return changed(value, "written as a bytearray", builder_.bytearray(ByteSpan()));
      case Kind::bytearray: return builder_.bytearray(source_.share(value.as<ByteSpan>()));
      case Kind::list: return fill_later(value, builder_.list());
      case Kind::dict:
        return fill_later(value, value.as<Dict>().is_ordered() ? builder_.ordered_dict() : builder_.dict());
      case Kind::set: return fill_later(value, builder_.set());
      case Kind::frozenset: return changed(value, "written as a set", fill_later(value, builder_.set()));
      default: return copy_instance(value);
    }
  }

  /// Strings are made anew: those of Python 2 would be written back with opcodes that `weights_only` lacks.
  Value copy_scalar(Value value) {
    switch (value.kind()) {
      case Kind::str: return builder_.str(value.as<std::string_view>());
      case Kind::bytes: return builder_.bytes(source_.share(value.as<ByteSpan>()));
      default: return builder_.import(source_, value);
    }
  }

  Value copy_instance(Value value) {
    if (const std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value)) return copy_tensor(value, *tensor);
    if (const auto* storage = value.find_native<pytorch::Storage>()) {
      return changed(value, "written as a tensor", pytorch::make_tensor(builder_, pytorch::Tensor(*storage)));
    }
    const std::optional<Object> object = value.get_if<Object>();
    std::optional<Value> made;
    if (object) made = copy_object(*object);
    return made ? *made : changed(value, "left out, and written as None", Value());
  }

  Value copy_tensor(Value value, const pytorch::Tensor& tensor) {
    if (tensor.layout() == pytorch::Layout::nested) {
      const List components = builder_.list();
      for (const pytorch::Tensor& part : tensor.components()) {
        memory_.spend(bytes_per_copied_value);
        builder_.append(components, pytorch::make_tensor(builder_, part));
      }
      changes_["written as a list of tensors"].insert("nested tensor");
      return components;
    }
    if (const std::optional<Object> object = value.get_if<Object>(); object && tensor_state(*object)) {
      changes_["written without any class or attributes of its own"].insert("tensor");
    }
    return pytorch::make_tensor(builder_, tensor);
  }

  std::optional<Value> copy_object(Object object) {
    if (object.is_a("torch", "Size") || object.is_a("torch", "device")) return copy_torch_value(object);
    const auto share = [&](ByteSpan bytes, DType dtype, bool is_big_endian) {
      return memory_storage({.dtype = dtype, .is_big_endian = is_big_endian}, source_.share(bytes));
    };
    if (const std::optional<pytorch::Tensor> array = numpy_tensor(object, share, limits_, work_)) {
      return changed(object, "written as a tensor", pytorch::make_tensor(builder_, *array));
    }
    if (numpy::is_scalar(object)) return copy_numpy_scalar(object);
    if (python::type_of(object) == python::Type::path) {
      const std::string text = Conversion(object, limits_).read<python::Path>(object).text;
      memory_.spend(text.size());
      work_.spend_nodes(object.args().size());
      return changed(object, "written as a str", builder_.str(text));
    }
    if (const Value scalar = scalar_behind(object); scalar.kind() != Kind::object && is_plain_scalar(scalar)) {
      return changed(object, "written as its plain value", copy_plain_key(scalar));
    }
    if (object.find_attr("_parameters") && object.find_attr("_modules")) {
      if (++modules_ > most_modules) return std::nullopt;
      return changed(object, "written as its state dict", pytorch::make_state_dict(builder_, tensors_in(object)));
    }
    return copy_container(object);
  }

  std::optional<Value> copy_container(Object object) {
    const std::optional<Value> state = object.state();
    const bool has_state = state && !state->is_none() && !numpy::is_array(object);
    const bool has_attributes = has_state && is_attribute_state(*state);
    const bool is_mapping = find_entries(object).has_value();
    if (!is_mapping && items_of(object)) {
      const char* outcome = has_state ? "written as a flat list, without its state" : "written as a flat list";
      return changed(object, outcome, fill_later(object, builder_.list()));
    }
    if (!is_mapping && !has_attributes) return std::nullopt;
    const bool is_whole = is_mapping ? has_state == has_attributes : object.args().empty() && object.kwargs().empty();
    return changed(object, is_whole ? "written as a dict" : "written as a dict, without its arguments or other state",
                   fill_later(object, builder_.dict()));
  }

  /// A `torch.Size` or `torch.device`, whose arguments a hostile file may have chosen.
  std::optional<Value> copy_torch_value(Object object) {
    std::vector<Value> args;
    for (const Value arg : object.args()) {
      if (!is_plain_key(arg)) return std::nullopt;
      args.push_back(copy_plain_key(arg));
    }
    return builder_.call(builder_.global("torch", object.type()->name()), args);
  }

  std::optional<Value> copy_numpy_scalar(Object object) {
    const numpy::Scalar scalar = read_numpy_scalar(object, limits_, work_);
    const std::optional<DType> dtype = scalar.dtype().numeric();
    if (!dtype) return std::nullopt;
    const auto number = [&](Value made) { return changed(object, "written as a Python number", made); };
    switch (kind_of(*dtype)) {
      case DTypeKind::boolean: return number(scalar.as<bool>());
      case DTypeKind::floating: return number(scalar.as<double>());
      case DTypeKind::signed_integer: return number(scalar.as<std::int64_t>());
      case DTypeKind::unsigned_integer: return number(builder_.make(scalar.as<std::uint64_t>()));
      default: {
        const auto parts = scalar.as<std::complex<double>>();
        return number(builder_.complex(parts.real(), parts.imag()));
      }
    }
  }

  pytorch::StateDict tensors_in(Value value) {
    pytorch::StateDict tensors = name_tensors(source_, value, {}, naming_budget_);
    for (const pytorch::NamedTensor& entry : tensors) memory_.spend(bytes_per_copied_value + entry.name.size());
    return tensors;
  }

  static std::optional<Items> items_of(Value value) {
    return numpy::is_array(value) ? find_array_objects(value) : find_items(value);
  }

  Value fill_later(Value original, Value container) {
    memory_.spend(bytes_per_container);
    unfilled_.emplace_back(original, container);
    return container;
  }

  void fill(Value original, Value container) {
    if (container.kind() == Kind::dict) return fill_dict(original, container.as<Dict>());
    const Items items = *items_of(original);
    for (const Value item : items) {
      if (container.kind() == Kind::list) {
        builder_.append(container, copy(item));
      } else {
        builder_.add(container, copy_key(item));
      }
    }
    if (container.size() < items.size()) changed(original, merged_keys, container);
  }

  void fill_dict(Value original, Dict dict) {
    const Entries entries = find_entries(original).value_or(Entries());
    for (const auto [key, value] : entries) builder_.set_item(dict, copy_key(key), copy(value));
    if (dict.size() < entries.size()) changed(original, merged_keys, dict);
    // An OrderedDict can keep its attributes, such as a state dict's `_metadata`. Other objects have theirs as entries.
    const std::vector<Entry> attributes = original.attrs();
    const Dict target = dict.is_ordered() && !attributes.empty() ? builder_.dict() : dict;
    for (const auto& [key, value] : attributes) {
      const Value name = copy_key(key);
      if (target.contains(name)) {
        changed(original, "written without the attributes that are named like its entries", dict);
      } else {
        builder_.set_item(target, name, copy(value));
      }
    }
    if (!Value(target).is(dict)) builder_.set_state(dict, target);
  }

  bool is_plain_key(Value key) {
    const std::optional<Tuple> tuple = key.get_if<Tuple>();
    if (tuple) work_.spend_nodes(tuple->size());
    return tuple ? std::ranges::all_of(*tuple, is_plain_scalar) : is_plain_scalar(key);
  }

  Value copy_plain_key(Value key) {
    const auto copy_once = [&](Value scalar) {
      memory_.spend(bytes_per_copied_value);
      const std::optional<Value> made = find_copy(scalar);
      return made ? *made : remember(scalar, copy_scalar(scalar));
    };
    const std::optional<Tuple> tuple = key.get_if<Tuple>();
    if (!tuple) return copy_once(key);
    std::vector<Value> items;
    for (const Value item : *tuple) items.push_back(copy_once(item));
    return builder_.tuple(items);
  }

  /// Any other key becomes its `repr`, which is what it is in a tensor's name.
  Value copy_key(Value key) {
    if (is_plain_key(key)) return copy_plain_key(key);
    std::string text;
    // Paid for piece by piece: a key that doubles through the memo would otherwise be printed up to the output limit.
    const Writer append = [&](ByteSpan piece) {
      work_.spend_nodes(piece.size());
      text += chars_of(piece);
    };
    repr(key, append, limits_);
    memory_.spend(bytes_per_copied_value + text.size());
    return changed(key, "as a key, written as its repr", builder_.str(text));
  }

  Value changed(Value original, std::string_view outcome, Value made) {
    const std::optional<Global> type = class_of(original);
    const std::pair change(outcome.data(), type ? Value(*type).identity() : name_of(original.kind()).data());
    if (noted_.insert(change).second) changes_[outcome].insert(class_name_of(original));
    return made;
  }

  const Document& source_;
  const Limits& limits_;
  Account memory_;
  Account work_;
  Budget naming_budget_ = EntryPoint::budget(limits_);
  Builder builder_;
  boost::unordered_flat_map<const void*, Value> copies_;
  std::vector<std::pair<Value, Value>> unfilled_;
  std::map<std::string_view, std::set<std::string>> changes_;
  std::set<std::pair<const char*, const void*>> noted_;  // outcomes and classes, so that a name is spelled once
  std::size_t modules_ = 0;
};

}  // namespace

PlainCopy copy_plain_data(const Document& source, const Limits& limits) { return PlainCopier(source, limits).run(); }

}  // namespace brine::detail
