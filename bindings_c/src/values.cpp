// Reading values.

#include "objects.hpp"

#include <brine/convert.hpp>
#include <brine/numpy.hpp>
#include <brine/python.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/text.hpp>

#include <complex>

using namespace brine;
using namespace brine::c;

namespace {

template <class T, class Result>
brine_status store_as(brine_value value, Result* result, brine_error** error) noexcept {
  return store(result, error, [&] { return from_c(value).as<T>(); });
}

/// `find(Value)` may miss; `get(Value)` then throws, which only a caller who wants the message has to pay for.
template <class Find, class Get>
brine_status look_up(brine_value value, brine_value* found, brine_error** error, Find find, Get get) noexcept {
  if (error != nullptr || found == nullptr) return store(found, error, [&] { return get(from_c(value)); });
  std::optional<Value> result;
  const brine_status status = guard(nullptr, [&] { result = find(from_c(value)); });
  if (result) *found = to_c(*result);
  return status == BRINE_OK && !result ? BRINE_NOT_FOUND : status;
}

template <class CKey>
brine_status subscript(brine_value value, CKey key, brine_value* found, brine_error** error) noexcept {
  return look_up(
      value, found, error, [&](Value in) { return in.find(from_c(key)); }, [&](Value in) { return in[from_c(key)]; });
}

bool has_member(Value container, Key key) {
  if (const std::optional<Set> set = container.resolved().get_if<Set>()) return set->contains(key);
  if (const std::optional<FrozenSet> set = container.resolved().get_if<FrozenSet>()) return set->contains(key);
  return container.as<Entries>().contains(key);
}

void describe_object(Object object, brine_value_info& info) {
  if (const std::optional<Global> type = object.type()) {
    info.type = to_c(*type);
    info.module = string_to_c(type->module());
    info.name = string_to_c(type->name());
  }
  info.args = to_c(object.args());
  const Recipe recipe = object.recipe();
  info.is_created = recipe.via == Via::create;
  info.items_were_added = recipe.items_were_added;
  info.has_base = recipe.base.has_value();
  info.callee = to_c(recipe.callee);
  info.callee_args = to_c(recipe.args);
  info.base = to_c(recipe.base.value_or(Value()));
  info.from_base = recipe.from_base;
}

brine_value_info describe_value(Value value) {
  brine_value_info info{};
  info.resolved = to_c(value.resolved());
  info.module = info.name = string_to_c({});
  info.state = to_c(value.state().value_or(Value()));
  info.has_state = value.state().has_value();
  info.is_python2 = value.python2_bytes().has_value();
  info.is_tensor = pytorch::find_tensor(value).has_value();
  info.is_array = numpy::is_array(value) || numpy::is_scalar(value);
  info.python_type = static_cast<std::int32_t>(python::type_of(value).value_or(python::Type()));
  if (const std::optional<Dict> dict = value.get_if<Dict>()) info.is_ordered = dict->is_ordered();
  if (const std::optional<Persistent> persistent = value.get_if<Persistent>()) info.id = to_c(persistent->id());
  if (const std::optional<Object> object = value.get_if<Object>()) describe_object(*object, info);
  return info;
}

}  // namespace

brine_status brine_as_bool(brine_value value, bool* truth, brine_error** error) {
  return store_as<bool>(value, truth, error);
}

brine_status brine_as_int64(brine_value value, int64_t* number, brine_error** error) {
  return store_as<std::int64_t>(value, number, error);
}

brine_status brine_as_uint64(brine_value value, uint64_t* number, brine_error** error) {
  return store_as<std::uint64_t>(value, number, error);
}

brine_status brine_as_double(brine_value value, double* number, brine_error** error) {
  return store_as<double>(value, number, error);
}

brine_status brine_as_complex(brine_value value, double* real, double* imag, brine_error** error) {
  return guard(error, [&] {
    const auto number = from_c(value).as<std::complex<double>>();
    need(real, "real") = number.real();
    need(imag, "imag") = number.imag();
  });
}

brine_status brine_as_str(brine_value value, brine_string* text, brine_error** error) {
  return store(text, error, [&] { return string_to_c(from_c(value).as<std::string_view>()); });
}

brine_status brine_as_bytes(brine_value value, brine_bytes* bytes, brine_error** error) {
  return store_as<ByteSpan>(value, bytes, error);
}

brine_status brine_as_big_integer(brine_value value, brine_bytes* bytes, brine_error** error) {
  return store(bytes, error, [&] { return from_c(value).as<BigInt>().bytes(); });
}

brine_status brine_as_global(brine_value value, brine_string* module, brine_string* name, brine_error** error) {
  return guard(error, [&] {
    const auto global = from_c(value).as<Global>();
    need(module, "module") = string_to_c(global.module());
    need(name, "name") = string_to_c(global.name());
  });
}

brine_status brine_as_enum_member(brine_value value, brine_value* type, brine_value* member, bool* is_by_name,
                                  brine_error** error) {
  return guard(error, [&] {
    const auto view = from_c(value).as<python::EnumMember>();
    need(type, "type") = to_c(view.type);
    need(member, "member") = to_c(view.value);
    need(is_by_name, "is_by_name") = view.is_by_name;
  });
}

brine_status brine_size(brine_value value, size_t* size, brine_error** error) {
  return store(size, error, [&] { return from_c(value).size(); });
}

brine_status brine_items(brine_value value, size_t first, brine_value* items, size_t capacity, size_t* total,
                         brine_error** error) {
  return guard(error, [&] { Page{first, items, capacity, total}.fill(from_c(value).as<Items>()); });
}

brine_status brine_entries(brine_value value, size_t first, brine_entry* entries, size_t capacity, size_t* total,
                           brine_error** error) {
  return guard(error, [&] { Page{first, entries, capacity, total}.fill(from_c(value).as<Entries>()); });
}

brine_status brine_attrs(brine_value value, size_t first, brine_entry* attrs, size_t capacity, size_t* total,
                         brine_error** error) {
  return guard(error, [&] {
    const Value owner = from_c(value);
    if (value.kind != BRINE_KIND_OBJECT && value.kind != BRINE_KIND_PERSISTENT && value.kind != BRINE_KIND_DICT) {
      refuse(std::string("expected an object, found ") + brine_kind_name(value.kind), ErrorCode::wrong_type);
    }
    Page{first, attrs, capacity, total}.fill(owner.attrs());
  });
}

brine_status brine_get(brine_value value, brine_value key, brine_value* found, brine_error** error) {
  return subscript(value, key, found, error);
}

brine_status brine_get_str(brine_value value, brine_string key, brine_value* found, brine_error** error) {
  return subscript(value, key, found, error);
}

brine_status brine_attr(brine_value value, brine_string name, brine_value* found, brine_error** error) {
  const auto get = [&](Value in) { return in.attr(from_c(name)); };
  // Only `attr` tells a missing attribute from a value that can have none.
  const auto find = [&](Value in) { return in.kind() == Kind::object ? in.find_attr(from_c(name)) : get(in); };
  return look_up(value, found, error, find, get);
}

brine_status brine_at_path(brine_value value, brine_string path, brine_value* found, brine_error** error) {
  return brine_at_path_with(value, path, nullptr, found, error);
}

brine_status brine_at_path_with(brine_value value, brine_string path, const brine_limits* limits, brine_value* found,
                                brine_error** error) {
  return look_up(
      value, found, error, [&](Value in) { return find_path(in, from_c(path), from_c(limits)); },
      [&](Value in) { return at_path(in, from_c(path), from_c(limits)); });
}

brine_status brine_contains(brine_value value, brine_value key, bool* is_there, brine_error** error) {
  return store(is_there, error, [&] { return has_member(from_c(value), from_c(key)); });
}

brine_status brine_contains_str(brine_value value, brine_string key, bool* is_there, brine_error** error) {
  return store(is_there, error, [&] { return has_member(from_c(value), from_c(key)); });
}

brine_status brine_measure(brine_value value, uint64_t* size, brine_error** error) {
  return store(size, error, [&] {
    const Limits one_for_each_byte{.work = {0, 1}};
    return Conversion(from_c(value), one_for_each_byte).work().left();
  });
}

brine_status brine_describe(brine_value value, brine_value_info* info, size_t info_size, brine_error** error) {
  return guard(error, [&] { store_info(describe_value(from_c(value)), info, info_size); });
}

brine_status brine_object_items(brine_value object, size_t first, brine_value* items, size_t capacity, size_t* total,
                                brine_error** error) {
  return guard(error, [&] { Page{first, items, capacity, total}.fill(from_c(object).as<Object>().items()); });
}

brine_status brine_object_entries(brine_value object, size_t first, brine_entry* entries, size_t capacity,
                                  size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, entries, capacity, total}.fill(from_c(object).as<Object>().entries()); });
}

brine_status brine_object_kwargs(brine_value object, size_t first, brine_entry* kwargs, size_t capacity, size_t* total,
                                 brine_error** error) {
  return guard(error, [&] { Page{first, kwargs, capacity, total}.fill(from_c(object).as<Object>().kwargs()); });
}

brine_status brine_object_calls(brine_value object, size_t first, brine_value* calls, size_t capacity, size_t* total,
                                brine_error** error) {
  return guard(error, [&] { Page{first, calls, capacity, total}.fill(from_c(object).as<Object>().calls()); });
}

brine_status brine_earlier_states(brine_value value, size_t first, brine_value* states, size_t capacity, size_t* total,
                                  brine_error** error) {
  return guard(error, [&] { Page{first, states, capacity, total}.fill(from_c(value).earlier_states()); });
}
