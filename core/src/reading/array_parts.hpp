#pragma once

// The children of a NumPy array. They are no nodes of the graph, so they are built in the document's annex.

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <string_view>

namespace brine::detail {

/// `array[index]`: an element, None if it is masked, or an array with one dimension less.
[[nodiscard]] std::optional<Value> array_item(Value array, std::int64_t index, Budget& budget);
/// `array[name]`, for an array of records or for one record.
[[nodiscard]] std::optional<Value> array_field(Value array, std::string_view name, Budget& budget);
/// `list(array)`, with plain numbers. Nothing for an array that has no dimensions.
[[nodiscard]] std::optional<Value> array_list(Value array);
/// `array.item()`, for an array that has no dimensions.
[[nodiscard]] Value only_element(Value array);

}  // namespace brine::detail
