#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/storage.hpp>

namespace brine::detail {

/// Reads a whole legacy stream whose object is one storage, as `torch.storage._load_from_bytes` is given it. Nothing
/// in the stream is reconstructed but that storage.
[[nodiscard]] pytorch::Storage read_legacy_storage(Buffer stream, Budget& budget);

}  // namespace brine::detail
