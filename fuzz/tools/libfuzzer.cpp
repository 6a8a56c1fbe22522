// libFuzzer's entry points, for the target that BRINE_FUZZ_TARGET names.

#include "mutator/mutator.hpp"
#include "targets/cost.hpp"
#include "targets/targets.hpp"

#include <algorithm>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace {

constexpr auto target = *std::ranges::find(brine::fuzz::targets, BRINE_FUZZ_TARGET, &brine::fuzz::Target::name);

/// libFuzzer's own changes, which use the dictionary and the values that the code was seen to compare.
void scramble(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
  brine::fuzz::run_within_cost(target.run, {data, size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  return brine::fuzz::Mutator(seed, scramble).mutate({data, size}).copy(data, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* host, std::size_t host_size, const char* donor,
                                                 std::size_t donor_size, char* out, std::size_t max_size,
                                                 unsigned seed) {
  return brine::fuzz::Mutator(seed, scramble).graft({host, host_size}, {donor, donor_size}).copy(out, max_size);
}
