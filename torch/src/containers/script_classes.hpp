#pragma once

#include <brine/internal/unwrap.hpp>

#include "naming/naming.hpp"

namespace brine::detail {

/// Finds, in the code of a TorchScript archive, the parameters and buffers of the module classes among `globals`.
[[nodiscard]] ScriptClasses read_script_classes(const Unwrapped& file, std::span<const Global> globals,
                                                const Limits& limits);

}  // namespace brine::detail
