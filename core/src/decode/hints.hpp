#pragma once

#include <brine/buffer.hpp>
#include <brine/error.hpp>

namespace brine::detail {

/// The error of a load that started at `input`, with what would work instead, if the bytes suggest anything.
[[nodiscard]] Error with_hint(const Error& error, ByteSpan input);

}  // namespace brine::detail
