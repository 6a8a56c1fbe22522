#pragma once

#include <brine/buffer.hpp>
#include <brine/value.hpp>

namespace brine::detail {

/// The input of the document in which a global lies. As with `Document::share`, it keeps all the document's bytes
/// alive.
[[nodiscard]] Buffer share_input_of(Global global) noexcept;

}  // namespace brine::detail
