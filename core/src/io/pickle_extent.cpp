#include <brine/internal/unwrap.hpp>

#include <algorithm>

namespace brine::detail {

PickleExtent measure_pickle(const Source& source, const Limits& limits) {
  constexpr std::uint64_t first_guess = 64U << 10U;
  for (std::uint64_t wanted = source.is_in_memory() ? source.size() : first_guess;; wanted *= 4) {
    const Buffer start = source.read(0, std::min(wanted, source.size()));
    try {
      return {start.slice(0, disassemble(start.bytes(), [](const Instruction&) {}, limits)), true};
    } catch (const Error& fault) {
      if (fault.code() != ErrorCode::truncated || start.size() == source.size()) return {start, false};
    }
  }
}

}  // namespace brine::detail
