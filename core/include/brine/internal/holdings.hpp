#pragma once

// Quick ways to learn what a graph holds, which spare a search the plain data that most large pickles are.

#include <brine/detail/budget.hpp>
#include <brine/document.hpp>

#include <functional>

namespace brine::detail {

/// False if the document has no native and names nothing that makes a NumPy array. It looks at no value.
[[nodiscard]] bool may_hold_arrays(const Document& document) noexcept;

/// False if a short look shows that the value is no object or persistent id, and leads to none.
[[nodiscard]] bool may_hold_objects(Value value, Account& work);

/// Calls `visit` once with each object and persistent id that the root leads to, by any way at all. Where it returns
/// true, the search goes on in that object's parts and in what it was resolved to.
void for_each_object(Value root, Account& work, const std::function<bool(Value)>& visit);

}  // namespace brine::detail
