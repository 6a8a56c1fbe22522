#pragma once

#include <brine/registry.hpp>

namespace brine::detail {

/// `torch.storage._load_from_bytes`, by which a plain `pickle.dumps` saves a storage.
[[nodiscard]] Reconstructor load_from_bytes();

}  // namespace brine::detail
