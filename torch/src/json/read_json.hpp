#pragma once

#include <brine/detail/budget.hpp>
#include <brine/document.hpp>

namespace brine::detail {

/// Reads JSON as the graph that Python's `json.loads` gives, except that a key may not repeat within an object.
/// `subject`, such as "the shard index", starts the messages.
[[nodiscard]] Document read_json(ByteSpan text, std::string_view subject, Budget& budget);

}  // namespace brine::detail
