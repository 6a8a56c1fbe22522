#include <brine/internal/unwrap.hpp>

#include <algorithm>

namespace brine::detail {

PickleExtent measure_pickle(const Source& source, const Limits& limits) {
  constexpr std::uint64_t first_guess = 64U << 10U;
  const std::uint64_t most_work = limits.work.for_input(source.size());
  for (std::uint64_t wanted = source.is_in_memory() ? source.size() : first_guess;; wanted *= 4) {
    const Buffer start = source.read(0, std::min(wanted, source.size()));
    std::uint64_t work = 0;
    const auto charge = [&](const Instruction& /*step*/) {
      work += price::measured_opcode;
      if (work > most_work) fail_over_limit(&Limits::work, most_work);
    };
    try {
      return {start.slice(0, disassemble(start.bytes(), charge, limits)), true};
    } catch (const Error& fault) {
      if (work > most_work) throw;  // it may well be a pickle
      if (fault.code() != ErrorCode::truncated || start.size() == source.size()) return {start, false};
    }
  }
}

}  // namespace brine::detail
