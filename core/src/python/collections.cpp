// range, slice, the collections and enum members.

#include "python/payload.hpp"

#include <brine/internal/describe.hpp>

#include <algorithm>

namespace brine {
namespace {

/// What was given to the constructor at `index`, or assigned afterwards. No pickler does both.
Entries entries_given(const python::Payload& payload, std::size_t index) {
  const Entries assigned = payload.object().entries();
  if (payload.size() <= index) return assigned;
  const auto given = payload.argument<Dict>(index);
  if (!given.empty() && !assigned.empty()) payload.fail("it has entries both as an argument and after it");
  return given.empty() ? assigned : given;
}

}  // namespace

std::uint64_t python::Range::size() const noexcept {
  if (step == 0 || (step > 0 ? start >= stop : start <= stop)) return 0;
  const auto distance = [](std::int64_t from, std::int64_t to) {
    return static_cast<std::uint64_t>(std::max(from, to)) - static_cast<std::uint64_t>(std::min(from, to));
  };
  return (distance(start, stop) - 1) / distance(0, step) + 1;
}

python::Range Converter<python::Range>::from(Value value, Conversion& /*conversion*/) {
  const python::Payload payload(value, python::Type::range, 3, 3);
  const python::Range range{payload.argument<std::int64_t>(0), payload.argument<std::int64_t>(1),
                            payload.argument<std::int64_t>(2)};
  if (range.step == 0) payload.fail("its step is zero");
  return range;
}

Value Converter<python::Range>::make(Builder& builder, const python::Range& view) {
  if (view.step == 0) detail::fail(ErrorCode::invalid_argument, "a range's step may not be zero");
  return python::make_call(builder, "builtins", "range", {view.start, view.stop, view.step});
}

python::Slice Converter<python::Slice>::from(Value value, Conversion& /*conversion*/) {
  const python::Payload payload(value, python::Type::slice, 3, 3);
  return {payload[0], payload[1], payload[2]};
}

Value Converter<python::Slice>::make(Builder& builder, const python::Slice& view) {
  return python::make_call(builder, "builtins", "slice", {view.start, view.stop, view.step});
}

python::Deque Converter<python::Deque>::from(Value value, Conversion& /*conversion*/) {
  const python::Payload payload(value, python::Type::deque, 0, 2);
  python::Deque deque{payload.object().items()};
  if (const Items given = payload.size() > 0 ? payload.argument<Items>(0) : Items(); !given.empty()) {
    if (!deque.items.empty()) payload.fail("it has items both as an argument and after it");
    deque.items = given;
  }
  if (!payload[1].is_none()) deque.max_length = payload.argument<std::uint64_t>(1);
  if (deque.items.size() > deque.max_length.value_or(UINT64_MAX)) payload.fail("it has more items than its maxlen");
  return deque;
}

Value Converter<python::Deque>::make(Builder& builder, const python::Deque& view) {
  if (view.items.size() > view.max_length.value_or(UINT64_MAX)) {
    detail::fail(ErrorCode::invalid_argument, "a deque may not have more items than its max_length");
  }
  std::vector<Value> args;
  if (view.max_length) args = {builder.tuple(), builder.make(*view.max_length)};
  const Value deque = python::make_call(builder, "collections", "deque", args);
  for (const Value item : view.items) builder.append(deque, item);
  return deque;
}

python::DefaultDict Converter<python::DefaultDict>::from(Value value, Conversion& /*conversion*/) {
  const python::Payload payload(value, python::Type::defaultdict, 0, 2);
  return {payload[0], entries_given(payload, 1)};
}

Value Converter<python::DefaultDict>::make(Builder& builder, const python::DefaultDict& view) {
  const Value dict = python::make_call(builder, "collections", "defaultdict", {view.factory});
  for (const auto [key, value] : view.entries) builder.set_item(dict, key, value);
  return dict;
}

python::Counter Converter<python::Counter>::from(Value value, Conversion& /*conversion*/) {
  return {entries_given(python::Payload(value, python::Type::counter, 0, 1), 0)};
}

Value Converter<python::Counter>::make(Builder& builder, const python::Counter& view) {
  return python::make_call(builder, "collections", "Counter", {builder.make(view.entries)});
}

python::FrozenDict Converter<python::FrozenDict>::from(Value value, Conversion& /*conversion*/) {
  return {entries_given(python::Payload(value, python::Type::frozendict, 0, 1), 0)};
}

Value Converter<python::FrozenDict>::make(Builder& builder, const python::FrozenDict& view) {
  return python::make_call(builder, "builtins", "frozendict", {builder.make(view.entries)});
}

python::EnumMember Converter<python::EnumMember>::from(Value value, Conversion& /*conversion*/) {
  const std::optional<Object> object = value.get_if<Object>();
  if (object && object->type() && !python::type_of(value)) {
    const Tuple args = object->args();
    if (args.size() == 1 && object->type()->module() != "builtins") return {*object->type(), args[0]};
    if (object->is_a("builtins", "getattr") && args.size() == 2 && args[0].kind() == Kind::global &&
        args[1].kind() == Kind::str) {
      return {args[0].as<Global>(), args[1], true};
    }
  }
  detail::fail_wrong_type("an enum member", value);
}

Value Converter<python::EnumMember>::make(Builder& builder, const python::EnumMember& view) {
  const Global type = builder.global(view.type.module(), view.type.name());
  if (view.is_by_name) return python::make_call(builder, "builtins", "getattr", {type, view.value});
  return builder.call(type, {view.value});
}

}  // namespace brine
