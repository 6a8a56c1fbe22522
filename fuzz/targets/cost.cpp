#include "targets/cost.hpp"

#ifdef BRINE_COST_LEDGER

#include <brine/detail/budget.hpp>
#include <brine/detail/compiler.hpp>

#include <fmt/core.h>
#include <sanitizer/allocator_interface.h>

#include <algorithm>

#include "targets/checks.hpp"

namespace brine::fuzz {
namespace {

/// A step is an edge between two basic blocks, or about five instructions. Unlike time, it is the same in every run.
constexpr std::uint64_t free_steps = 2'000'000;
constexpr std::uint64_t steps_per_input_byte = 400;
constexpr std::uint64_t steps_per_unit = 8;

/// The decompressors' own tables are free. Their windows, whose size a file chooses, are on record.
constexpr std::uint64_t free_bytes = 16U << 20U;
constexpr std::uint64_t bytes_per_input_byte = 256;
constexpr std::uint64_t bytes_per_unit = 8;

struct Usage {
  std::uint64_t steps;
  std::int64_t bytes;
  std::int64_t most_bytes;
  std::uint64_t bytes_asked_for;
};
constinit thread_local Usage usage{};

void note_allocation(const volatile void* /*block*/, std::size_t size) {
  usage.bytes += static_cast<std::int64_t>(size);
  usage.most_bytes = std::max(usage.most_bytes, usage.bytes);
}

void note_release(const volatile void* block) {
  if (__sanitizer_get_ownership(block) == 0) return;
  usage.bytes -= static_cast<std::int64_t>(__sanitizer_get_allocated_size(block));
}

}  // namespace

void run_within_cost(void (*target)(ByteSpan), ByteSpan input) {
  [[maybe_unused]] static const int hooks = __sanitizer_install_malloc_and_free_hooks(note_allocation, note_release);
  usage = {};
  detail::cost_ledger = {};
  target(input);
  const Usage used = usage;
  const std::uint64_t held = detail::add_saturating(detail::cost_ledger.bytes, used.bytes_asked_for);
  const std::uint64_t units = detail::add_saturating(detail::cost_ledger.work, held);

  const auto most_steps =
      detail::add_saturating(free_steps + steps_per_input_byte * input.size(), units, steps_per_unit);
  const auto most_bytes = detail::add_saturating(
      free_bytes + detail::cost_ledger.windows + bytes_per_input_byte * input.size(), held, bytes_per_unit);
  const std::string details = fmt::format("{} steps and {} bytes, for {} units of work and {} bytes on record",
                                          used.steps, used.most_bytes, detail::cost_ledger.work, held);
  require(used.steps <= most_steps, "work is charged for", details);
  require(static_cast<std::uint64_t>(used.most_bytes) <= most_bytes, "memory is charged for", details);
}

void allow_for_bytes(std::uint64_t count) {
  usage.bytes_asked_for = detail::add_saturating(usage.bytes_asked_for, count);
}

}  // namespace brine::fuzz

// The compiler calls this at each edge. libFuzzer has a function of the plain name, so the linker is told to wrap it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" BRINE_NOT_INSTRUMENTED void __wrap___sanitizer_cov_trace_pc() { ++brine::fuzz::usage.steps; }

#else

namespace brine::fuzz {

void run_within_cost(void (*target)(ByteSpan), ByteSpan input) { target(input); }
void allow_for_bytes(std::uint64_t /*count*/) {}

}  // namespace brine::fuzz

#endif
