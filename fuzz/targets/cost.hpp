#pragma once

// The check on cost: what a run really takes must be in proportion to what its budgets recorded. Code that works or
// allocates without charging for it is then a finding long before it is slow. Only the `fuzz` preset measures.

#include <brine/buffer.hpp>

#include <cstdint>

namespace brine::fuzz {

/// Runs a target, and aborts if it took far more steps or memory than the input's size and its budgets explain.
void run_within_cost(void (*target)(ByteSpan), ByteSpan input);

/// For a target that asks for this many bytes where no budget applies, as in reading one tensor.
void allow_for_bytes(std::uint64_t count);

}  // namespace brine::fuzz
