#include "containers/fields.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/reading_shorthands.hpp>

#include <charconv>

#include "tensor/calls.hpp"

namespace brine::detail {

std::optional<std::string_view> find_field_text(Value value) noexcept {
  if (const std::optional<ByteSpan> bytes = value.python2_bytes()) return chars_of(*bytes);
  if (const std::optional<Str> text = value.get_if<Str>()) return text->view();
  return {};
}

std::string_view field_text(Value value) {
  const std::optional<std::string_view> text = find_field_text(value);
  if (!text) fail_wrong_type("str", value);
  return *text;
}

std::int64_t field_integer(Value value) {
  const std::optional<std::string_view> text = find_field_text(value);
  if (!text) return value.as<std::int64_t>();
  constexpr std::size_t longest = 20;
  const std::string_view digits = text->substr(0, longest);
  std::int64_t number = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (fault != std::errc{} || end != text->data() + text->size()) fail_wrong_type("a number", value);
  return number;
}

std::vector<std::int64_t> field_dims(Value value, const Limits& limits) {
  const Items items = dims_in(value, limits);
  std::vector<std::int64_t> dims;
  dims.reserve(items.size());
  for (const Value item : items) dims.push_back(field_integer(item));
  return dims;
}

Entries entries_of_shard(const Document& shard, std::string_view file) {
  if (const std::optional<Entries> entries = find_entries(shard.root())) return *entries;
  throw Error(ErrorCode::malformed, "a shard should be a dict of tensors, but is " + describe(shard.root()),
              {.file = std::string(file)});
}

Value tensor_value(Builder& builder, Value id, pytorch::Tensor tensor) {
  const Value value = builder.persistent(id);
  builder.attach(value, std::move(tensor));
  return value;
}

}  // namespace brine::detail
