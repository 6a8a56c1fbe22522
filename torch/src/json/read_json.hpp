#pragma once

#include <brine/document.hpp>

namespace brine::detail {

/// Reads JSON as the graph that Python's `json.loads` gives, except that a key may not repeat within an object.
/// `subject`, such as "the shard index", starts the messages. The limits are fixed for the input.
[[nodiscard]] Document read_json(ByteSpan text, std::string_view subject, const Limits& limits);

}  // namespace brine::detail
