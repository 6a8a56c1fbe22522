#pragma once

#include <brine/pytorch/storage.hpp>
#include <brine/registry.hpp>

namespace brine::detail {

/// Reads a whole legacy stream whose object is one storage, as `torch.storage._load_from_bytes` is given it. Nothing
/// in the stream is reconstructed but that storage. The containers define it.
[[nodiscard]] pytorch::Storage read_legacy_storage(Buffer stream, const Limits& limits);

/// `torch.storage._load_from_bytes`, by which a plain `pickle.dumps` saves a storage.
[[nodiscard]] Reconstructor load_from_bytes();

}  // namespace brine::detail
