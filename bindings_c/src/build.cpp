// Builders.

#include "buffers.hpp"
#include "hooks.hpp"
#include "objects.hpp"

#include <brine/pytorch/save.hpp>

using namespace brine;
using namespace brine::c;

namespace {

/// Runs `make(Builder&)`, and stores the value that it returns.
template <class Make>
brine_status make_with(brine_builder* builder, brine_value* made, brine_error** error, Make make) noexcept {
  return store(made, error, [&]() -> Value { return make(unwrap(builder)); });
}

void set_entries(Builder& builder, Value target, const brine_entry* entries, std::size_t count) {
  std::vector<Value> pairs;
  pairs.reserve(2 * span_of(entries, count, "entries").size());
  for (const auto& [key, value] : std::span(entries, count)) pairs.insert(pairs.end(), {from_c(key), from_c(value)});
  if (count != 0) builder.set_items(target, pairs);
}

/// The state from which a class of this form takes the fields.
Value state_for(Builder& builder, brine_fields_form form, Dict fields) {
  const auto column = [&](Value Entry::* part) {
    std::vector<Value> values;
    for (const Entry field : fields) values.push_back(field.*part);
    return values;
  };
  const auto dict_of = [&](std::initializer_list<std::pair<std::string_view, Value>> entries) {
    const Dict made = builder.dict();
    for (const auto& [name, value] : entries) builder.set_item(made, name, value);
    return made;
  };
  switch (form) {
    case BRINE_FIELDS_DICT: return fields;
    case BRINE_FIELDS_SLOTS: return builder.tuple({Value(), fields});
    case BRINE_FIELDS_STATE: return builder.list(column(&Entry::value));
    case BRINE_FIELDS_PYDANTIC:
      return dict_of({{"__dict__", fields},
                      {"__pydantic_extra__", Value()},
                      {"__pydantic_fields_set__", builder.set(column(&Entry::key))},
                      {"__pydantic_private__", Value()}});
    case BRINE_FIELDS_PYDANTIC1:
      return dict_of({{"__dict__", fields},
                      {"__fields_set__", builder.set(column(&Entry::key))},
                      {"__private_attribute_values__", builder.dict()}});
    default: refuse(std::to_string(form) + " is no form of fields");
  }
}

}  // namespace

brine_status brine_builder_new(brine_builder** builder, brine_error** error) {
  return give(builder, error, [] { return Builder(); });
}

void brine_builder_free(brine_builder* builder) { adopt(builder); }

brine_status brine_builder_finish(brine_builder* builder, brine_value root, brine_document** document,
                                  brine_error** error) {
  return give(document, error, [&] { return std::move(unwrap(builder)).finish(from_c(root)); });
}

brine_status brine_builder_spend(brine_builder* builder, uint64_t work, brine_error** error) {
  return guard(error, [&] { unwrap(builder).spend(work); });
}

brine_status brine_import(brine_builder* builder, const brine_document* source, brine_value part, brine_value* made,
                          brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return to.import(unwrap(source), from_c(part)); });
}

brine_status brine_make_integer(brine_builder* builder, brine_bytes twos_complement, brine_value* made,
                                brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return to.integer(from_c(twos_complement)); });
}

brine_status brine_make_complex(brine_builder* builder, double real, double imag, brine_value* made,
                                brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return to.complex(real, imag); });
}

brine_status brine_make_str(brine_builder* builder, brine_string text, brine_value* made, brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return to.str(from_c(text)); });
}

brine_status brine_make_bytes(brine_builder* builder, brine_kind kind, brine_buffer bytes, brine_value* made,
                              brine_error** error) {
  GivenBuffer given(bytes);
  return make_with(builder, made, error, [&](Builder& to) -> Value {
    if (kind == BRINE_KIND_BYTES) return to.bytes(given.take());
    if (kind == BRINE_KIND_BYTEARRAY) return to.bytearray(given.take());
    refuse("the kind must be bytes or bytearray");
  });
}

brine_status brine_make_items(brine_builder* builder, brine_kind kind, const brine_value* items, size_t count,
                              brine_value* made, brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) -> Value {
    const std::vector<Value> values = values_from_c(items, count);
    switch (kind) {
      case BRINE_KIND_TUPLE: return to.tuple(values);
      case BRINE_KIND_LIST: return to.list(values);
      case BRINE_KIND_SET: return to.set(values);
      case BRINE_KIND_FROZENSET: return to.frozenset(values);
      default: refuse("the kind must be tuple, list, set or frozenset");
    }
  });
}

brine_status brine_make_dict(brine_builder* builder, bool is_ordered, const brine_entry* entries, size_t count,
                             brine_value* made, brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) {
    const Dict dict = is_ordered ? to.ordered_dict() : to.dict();
    set_entries(to, dict, entries, count);
    return dict;
  });
}

brine_status brine_make_global(brine_builder* builder, brine_string module, brine_string name, brine_value* made,
                               brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return to.global(from_c(module), from_c(name)); });
}

brine_status brine_make_call(brine_builder* builder, brine_value callee, const brine_value* args, size_t count,
                             brine_value* made, brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) {
    const std::vector<Value> values = values_from_c(args, count);
    return to.call(from_c(callee), values);
  });
}

brine_status brine_make_object(brine_builder* builder, brine_value type, const brine_value* args, size_t count,
                               brine_value kwargs, brine_value* made, brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) {
    const std::vector<Value> values = values_from_c(args, count);
    return to.create(from_c(type), values, kwargs.kind == BRINE_KIND_NONE ? Entries() : from_c(kwargs).as<Entries>());
  });
}

brine_status brine_make_persistent(brine_builder* builder, brine_value id, brine_value* made, brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return to.persistent(from_c(id)); });
}

brine_status brine_make_tensor(brine_builder* builder, const brine_tensor* tensor, brine_value* made,
                               brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return pytorch::make_tensor(to, unwrap(tensor)); });
}

brine_status brine_make_state_dict(brine_builder* builder, const brine_state_dict* state_dict, brine_value* made,
                                   brine_error** error) {
  return make_with(builder, made, error, [&](Builder& to) { return pytorch::make_state_dict(to, unwrap(state_dict)); });
}

brine_status brine_append(brine_builder* builder, brine_value target, const brine_value* items, size_t count,
                          brine_error** error) {
  return guard(error, [&] {
    Builder& to = unwrap(builder);
    const std::vector<Value> values = values_from_c(items, count);
    if (count != 0) to.extend(from_c(target), values);
  });
}

brine_status brine_add(brine_builder* builder, brine_value target, const brine_value* items, size_t count,
                       brine_error** error) {
  return guard(error, [&] {
    Builder& to = unwrap(builder);
    for (const brine_value item : span_of(items, count, "items")) to.add(from_c(target), from_c(item));
  });
}

brine_status brine_set_items(brine_builder* builder, brine_value target, const brine_entry* entries, size_t count,
                             brine_error** error) {
  return guard(error, [&] { set_entries(unwrap(builder), from_c(target), entries, count); });
}

brine_status brine_erase(brine_builder* builder, brine_value target, brine_value key, brine_error** error) {
  return guard(error, [&] {
    if (!unwrap(builder).erase(from_c(target), from_c(key))) refuse("there is no such key", ErrorCode::not_found);
  });
}

brine_status brine_set_state(brine_builder* builder, brine_value target, brine_value state, brine_error** error) {
  return guard(error, [&] { unwrap(builder).set_state(from_c(target), from_c(state)); });
}

brine_status brine_set_fields(brine_builder* builder, brine_value target, brine_fields_form form,
                              const brine_entry* fields, size_t count, brine_error** error) {
  return guard(error, [&] {
    Builder& to = unwrap(builder);
    const Dict named = to.dict();
    set_entries(to, named, fields, count);
    if (named.size() != count) refuse("two fields have one name");
    if (count != 0 || form != BRINE_FIELDS_DICT) to.set_state(from_c(target), state_for(to, form, named));
  });
}

brine_status brine_add_call(brine_builder* builder, brine_value target, brine_value callee, const brine_value* args,
                            size_t count, brine_error** error) {
  return guard(error, [&] {
    const std::vector<Value> values = values_from_c(args, count);
    unwrap(builder).add_call(from_c(target).as<Object>(), from_c(callee), values);
  });
}

brine_status brine_attach(brine_builder* builder, brine_value target, brine_native native, brine_error** error) {
  Pointer pointer(native);
  return guard(error, [&] { unwrap(builder).attach(from_c(target), std::move(pointer)); });
}
