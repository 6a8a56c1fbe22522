#include "write/plain_copy.hpp"

#include <brine/convert.hpp>
#include <brine/internal/node_map.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/internal/walk.hpp>
#include <brine/python.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>
#include <brine/reading.hpp>

#include <algorithm>

#include "tensor/calls.hpp"
#include "tensor/factories.hpp"
#include "write/changes.hpp"
#include "write/module_state.hpp"
#include "write/weights_only.hpp"

namespace brine::detail {
namespace {

constexpr const char* merged_keys = "written with only the last of the keys that read alike";

class PlainCopier {
 public:
  PlainCopier(const Document& source, Budget& budget) : source_(source), budget_(budget) {}

  PlainCopy run() && {
    const Value root = copy(source_.root());
    while (!unfilled_.empty()) {
      const std::function<void()> fill = std::move(unfilled_.back());
      unfilled_.pop_back();
      fill();
    }
    return {std::move(builder_).finish(root), changes_.notes(), std::move(bared_)};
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
      value = unwrapped(value);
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

  /// Looks through known wrappers, and arrays of objects with no dimensions, which is how `numpy.save` holds a dict.
  Value unwrapped(Value value) {
    while (value.kind() == Kind::object && copies_.find(value.identity()) == nullptr) {
      const std::optional<Value> inner = numpy::is_array(value) ? only_object_in(value) : content_of_wrapper(value);
      if (!inner) break;
      budget_.memory().spend(price::copied_value);  // which also ends a cycle of wrappers
      value = changed("written as the one value that it holds", value, *inner);
    }
    return value;
  }

  static std::optional<Value> content_of_wrapper(Value value) {
    const Reading reading = reading_of(value);
    const bool is_wrapper = reading.role == Role::opaque && !reading.content.is(value);
    return is_wrapper && !reading.is_guess && !reading.is_partial ? std::optional(reading.content) : std::nullopt;
  }

  std::optional<Value> only_object_in(Value array) {
    const std::optional<Items> elements = find_array_objects(array);
    if (!elements || elements->size() != 1) return std::nullopt;
    const bool has_dimensions = !read_numpy_array(array, budget_.limits(), budget_.work()).shape().empty();
    return has_dimensions ? std::nullopt : std::optional((*elements)[0]);
  }

  std::optional<Value> find_copy(Value value) {
    budget_.memory().spend(price::copied_item);
    budget_.work().spend_nodes();
    if (value.identity() == nullptr) return value;
    const Value* const found = copies_.find(value.identity());
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }

  Value remember(Value original, Value made) {
    budget_.memory().spend(price::copied_value);
    budget_.work().spend(price::copied_node + (original.kind() == Kind::object ? price::copied_object : 0));
    copies_.add(original.identity(), made);
    return made;
  }

  Value copy_other_than_tuple(Value value) {
    switch (value.kind()) {
      case Kind::list: return list_of(value.as<Items>());
      case Kind::dict: return dict_of(value, value.as<Dict>());
      case Kind::set: return set_of(value);
      case Kind::frozenset: return changed("written as a set", value, set_of(value));
      case Kind::object:
      case Kind::persistent: return copy_instance(value);
      default: return copy_scalar(value);
    }
  }

  /// Strings are made anew: those of Python 2 would be written back with opcodes that `weights_only` lacks.
  Value copy_scalar(Value value) {
    if (value.kind() == Kind::bytearray) return builder_.bytearray(source_.share(value.as<ByteSpan>()));
    if (!is_plain_scalar(value)) {
      if (value.kind() == Kind::bytes) return changed("written as a bytearray", value, builder_.bytearray(ByteSpan()));
      return changed(reading_of(value).role == Role::missing ? "written as None" : left_out, value, Value());
    }
    if (value.kind() == Kind::bytes) return builder_.bytes(source_.share(value.as<ByteSpan>()));
    if (value.kind() != Kind::str) return builder_.import(source_, value);
    budget_.memory().spend(value.as<Str>().view().size());
    return builder_.str(value.as<Str>().view());
  }

  Value copy_instance(Value value) {
    if (const std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value)) return copy_tensor(value, *tensor);
    if (const auto* storage = value.find_native<pytorch::Storage>()) {
      return changed("written as a tensor", value, pytorch::make_tensor(builder_, pytorch::Tensor(*storage)));
    }
    const std::optional<Object> object = value.get_if<Object>();
    if (!object) return changed(left_out, value, Value());
    if (const std::optional<Value> made = copy_torch_object(*object)) return *made;
    return copy_reading(*object, reading_of(value));
  }

  Value copy_tensor(Value value, const pytorch::Tensor& tensor) {
    if (tensor.layout() != pytorch::Layout::nested) {
      if (const auto call = value.get_if<Object>(); call && tensor_state(*call)) bared_.insert(tensor.identity());
      return pytorch::make_tensor(builder_, tensor);
    }
    budget_.memory().spend(components_cost(tensor));
    const List components = builder_.list();
    for (const pytorch::Tensor& part : tensor.components()) {
      budget_.memory().spend(price::copied_value);
      builder_.append(components, pytorch::make_tensor(builder_, part));
      bared_.insert(part.identity());
    }
    return components;
  }

  std::optional<Value> copy_torch_object(Object object) {
    // A hostile file may have chosen the arguments.
    if (is_call_of(plain_value_functions, object) && !object.state() && object.args().size() <= 2 &&
        std::ranges::all_of(object.args(), [&](Value arg) { return is_plain_key(arg); })) {
      std::vector<Value> args;
      for (const Value arg : object.args()) args.push_back(copy_plain_key(arg));
      return builder_.call(builder_.import(source_, *object.type()), args);
    }
    if (is_packed_weights(object)) {
      const Value made = builder_.create(builder_.import(source_, *object.type()));
      later([this, made, object] { builder_.set_state(made, copy(*object.state())); });
      return changed("kept, as load_state_dict needs it, although weights_only=True refuses it", object, made);
    }
    std::optional<ModuleState> state = module_state(object, budget_);
    if (!state) return std::nullopt;
    const Dict dict = builder_.ordered_dict();
    later([this, dict, module = std::move(*state)] { fill_state_dict(dict, module); });
    return changed("written as its state dict", object, dict);
  }

  Value copy_reading(Object object, const Reading& reading) {
    if (reading.role == Role::array) return copy_array(reading.content, reading.is_partial);
    if (reading.is_partial) return dict_of_parts(object);
    switch (reading.role) {
      case Role::missing:
      case Role::number:
      case Role::text:
      case Role::bytes: return changed("written as its plain value", object, copy_scalar_once(reading.content));
      case Role::time: return copy_time(object, reading);
      case Role::sequence: return changed("written as a list", object, list_of(reading.content.as<Items>()));
      case Role::mapping:
      case Role::record: return changed("written as a dict", object, dict_of(object, reading.content.as<Dict>()));
      default: return dict_of_parts(object);
    }
  }

  Value copy_time(Object object, const Reading& time) {
    if (python::type_of(time.content) == python::Type::timedelta) {
      const auto length = time.content.as<python::TimeDelta>();
      const double microseconds = (length.days * 86'400.0 + length.seconds) * 1e6 + length.microseconds;
      const double seconds = time.nanoseconds == 0 ? microseconds / 1e6 : (microseconds * 1e3 + time.nanoseconds) / 1e9;
      return changed("written as a float of seconds", object, seconds);
    }
    const std::optional<Reading> text = reading_as(object, Role::text);
    return text ? changed("written as a str", object, copy_scalar_once(text->content)) : dict_of_parts(object);
  }

  Value copy_array(Value array, bool has_other_state) {
    if (const auto tensor = numpy_tensor(array, sharing_with(source_), budget_.limits(), budget_.work())) {
      budget_.memory().spend(price::array_tensor);
      const char* outcome = has_other_state ? "written as a tensor, without its other state" : "written as a tensor";
      return changed(outcome, array, pytorch::make_tensor(builder_, *tensor));
    }
    const std::optional<Items> objects = find_array_objects(array);
    return objects ? changed("written as a flat list", array, list_of(*objects)) : changed(left_out, array, Value());
  }

  void later(std::function<void()> fill) {
    budget_.memory().spend(price::copied_value);
    unfilled_.push_back(std::move(fill));
  }

  Value list_of(Items items) {
    const List list = builder_.list();
    later([this, list, items] {
      for (const Value item : items) builder_.append(list, copy(item));
    });
    return list;
  }

  Value set_of(Value original) {
    const Set set = builder_.set();
    later([this, set, original] {
      for (const Value item : original.as<Items>()) builder_.add(set, copy_key(item));
      if (set.size() < original.size()) changes_.add(merged_keys, original);
    });
    return set;
  }

  /// An OrderedDict keeps its attributes, such as a state dict's `_metadata`.
  Value dict_of(Value original, Dict entries) {
    const Dict dict = original.kind() == Kind::dict && entries.is_ordered() ? builder_.ordered_dict() : builder_.dict();
    later([this, dict, original, entries] {
      add_run(dict, Run(Place::entries, entries), original);
      if (!dict.is_ordered()) return;
      for (const Run& run : Runs(original, budget_.work())) {
        if (run.place() == Place::attributes) {
          const Dict attributes = builder_.dict();
          add_run(attributes, run, original);
          builder_.set_state(dict, attributes);
        } else if (run.place() != Place::entries) {
          changes_.add("written without its other state", original);
        }
      }
    });
    return dict;
  }

  /// For an object that no plain value stands for whole. Its parts keep the names that they have in paths.
  Value dict_of_parts(Object object) {
    if (Runs(object, budget_.work()).empty()) return changed(left_out, object, Value());
    const Dict dict = builder_.dict();
    later([this, dict, object] {
      for (const Run& run : Runs(object, budget_.work())) {
        if (const std::string_view word = word_for(run.place()); word.empty()) {
          add_run(dict, run, object);
        } else if (run.place() != Place::type) {
          add_entry(dict, builder_.str(word), copy(run.whole()), object);
        }
      }
    });
    return changed("written as a dict of what it was made from", object, dict);
  }

  void add_run(Dict dict, const Run& run, Value original) {
    run.for_each(budget_.work(),
                 [&](Entry entry) { add_entry(dict, copy_key(entry.key), copy(entry.value), original); });
  }

  void add_entry(Dict dict, Value key, Value value, Value original) {
    budget_.memory().spend(price::table_entry);
    budget_.work().spend(price::copied_node);
    const std::size_t size = dict.size();
    builder_.set_item(dict, key, value);
    if (dict.size() == size) changes_.add(merged_keys, original);
  }

  void fill_state_dict(Dict dict, const ModuleState& module) {
    for (const auto& [name, entry] : module.entries) {
      add_entry(dict, builder_.str(name), entry.made ? pytorch::make_tensor(builder_, *entry.made) : copy(entry.value),
                dict);
    }
    const Dict metadata = builder_.ordered_dict();
    const Value word = builder_.str("version");
    for (const auto& [name, version] : module.versions) {
      const Dict facts = builder_.dict();
      builder_.set_item(facts, word, version);
      builder_.set_item(metadata, name, facts);
    }
    const Dict attributes = builder_.dict();
    builder_.set_item(attributes, "_metadata", metadata);
    builder_.set_state(dict, attributes);
  }

  Value copy_scalar_once(Value scalar) {
    const std::optional<Value> made = find_copy(scalar);
    return made ? *made : remember(scalar, copy_scalar(scalar));
  }

  bool is_plain_key(Value key) {
    const std::optional<Tuple> tuple = key.get_if<Tuple>();
    if (tuple) budget_.work().spend_nodes(tuple->size());
    return tuple ? std::ranges::all_of(*tuple, is_plain_scalar) : is_plain_scalar(key);
  }

  Value copy_plain_key(Value key) {
    const std::optional<Tuple> tuple = key.get_if<Tuple>();
    if (!tuple) return copy_scalar_once(key);
    if (const std::optional<Value> made = find_copy(key)) return *made;
    std::vector<Value> items;
    for (const Value item : *tuple) items.push_back(copy_scalar_once(item));
    return remember(key, builder_.tuple(items));
  }

  /// Any other key becomes its `repr`, which is what it is in a tensor's name.
  Value copy_key(Value key) {
    if (is_plain_key(key)) return copy_plain_key(key);
    const KeyText spelled = key_text(key, budget_, budget_.limits().name_length.floor);
    budget_.memory().spend(price::copied_value + spelled.text.size());
    const char* outcome =
        spelled.is_cut ? "as a key, written as the start of its repr" : "as a key, written as its repr";
    return changed(outcome, key, builder_.str(spelled.text));
  }

  Value changed(const char* outcome, Value original, Value made) {
    changes_.add(outcome, original);
    return made;
  }

  static constexpr const char* left_out = "left out, and written as None";

  const Document& source_;
  Budget& budget_;
  Builder builder_;
  NodeMap<Value> copies_;
  std::vector<std::function<void()>> unfilled_;
  Changes changes_;
  std::unordered_set<const void*> bared_;
};

}  // namespace

PlainCopy copy_plain_data(const Document& source, Budget& budget) { return PlainCopier(source, budget).run(); }

}  // namespace brine::detail
