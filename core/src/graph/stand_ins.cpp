// Objects that stand for a built-in value, such as a defaultdict for a dict.

#include "graph/stand_ins.hpp"

#include <brine/detail/inspect.hpp>

namespace brine::detail {
namespace {

std::optional<Items> own_items(Value value) {
  return value.visit([]<class T>(T held) -> std::optional<Items> {
    if constexpr (std::derived_from<T, Items>) {
      return held;
    } else {
      return std::nullopt;
    }
  });
}

}  // namespace

Value scalar_behind(Value value) { return value.resolved(); }

std::optional<Items> find_items(Value value) {
  const std::optional<Object> object = value.resolved().get_if<Object>();
  if (!object) return own_items(value.resolved());
  return object->items().empty() ? std::nullopt : std::optional(object->items());
}

std::optional<Entries> find_entries(Value value) {
  if (const std::optional<Dict> dict = value.resolved().get_if<Dict>()) return *dict;
  const std::optional<Object> object = value.resolved().get_if<Object>();
  return object && !object->entries().empty() ? std::optional(object->entries()) : std::nullopt;
}

}  // namespace brine::detail
