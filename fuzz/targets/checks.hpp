#pragma once

// What all targets hold brine to.

#include <brine/load.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace brine::fuzz {

/// Low enough that passing one takes milliseconds, so that a slow input is a finding.
inline constexpr Limits small_limits{.memory = 32U << 20U,
                                     .decompressed = 1U << 20U,
                                     .work = 1U << 20U,
                                     .dense_size = 64U << 10U,
                                     .output = 128U << 10U,
                                     .names = 256};

/// Aborts unless the promise holds.
void require(bool holds, std::string_view promise, std::string_view details = {});
void require_equal(std::string_view left, std::string_view right, std::string_view promise);

/// Runs `action`, and returns the error if it fails. Only an `Error` may be thrown, its text must be safe to print,
/// and it may not blame the caller for what is in a file.
std::optional<Error> attempt(const std::function<void()>& action);

/// The document, unless the input is refused.
std::optional<Document> try_load(ByteSpan input, const LoadOptions& options = {.limits = small_limits});

/// Serves the input as a stream, at most `piece` bytes at a time.
Reader reader_of(ByteSpan input, std::size_t piece);

/// The lossless graph as text, unless that passes a limit.
std::optional<std::string> graph_text(Value root);

/// Up to `most` distinct values of a graph, breadth first.
std::vector<Value> values_in(Value root, std::size_t most);

}  // namespace brine::fuzz
