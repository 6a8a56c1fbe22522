#pragma once

#include <brine/pytorch/checkpoint.hpp>

namespace brine::pytorch {

/// As `Checkpoint::state_dict`, for a pickle that was loaded in another way, such as one of a stream. Its tensors
/// need `add_classes` in that load; its NumPy arrays need nothing.
[[nodiscard]] StateDict state_dict(const Document& document, Listing listing = Listing::state_dict,
                                   const Limits& limits = {});

}  // namespace brine::pytorch
