// Runs a target without libFuzzer, under any compiler: on each input, then on MUTATIONS seeded changes of them.
// Usage: fuzz_replay TARGET MUTATIONS FILE_OR_FOLDER...

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "mutator/mutator.hpp"
#include "support/fixtures.hpp"
#include "targets/cost.hpp"
#include "targets/targets.hpp"

using namespace brine;

namespace {

/// A copy of the exact size, so that AddressSanitizer sees a read past its end.
void run_on(const fuzz::Target& target, std::string_view input) {
  const ByteSpan bytes = bytes_of(input);
  fuzz::run_within_cost(target.run, std::vector(bytes.begin(), bytes.end()));
}

}  // namespace

int main(int count, char** arguments) try {
  const auto target = std::ranges::find(fuzz::targets, count > 3 ? arguments[1] : "", &fuzz::Target::name);
  if (target == fuzz::targets.end()) throw std::invalid_argument("usage: TARGET MUTATIONS FILE_OR_FOLDER...");
  const std::size_t mutations = std::stoul(arguments[2]);

  std::vector<std::string> inputs;
  for (const char* argument : std::span(arguments, count).subspan(3)) {
    for (const std::filesystem::path& file : test::files_under(argument)) inputs.push_back(test::read_file(file));
  }
  if (inputs.empty()) throw std::invalid_argument("there are no inputs");
  for (const std::string& input : inputs) run_on(*target, input);

  fuzz::Mutator mutator(1);
  for (std::size_t i = 0; i < mutations; ++i) run_on(*target, mutator.mutate(mutator.pick(inputs)));
  fmt::print("{}: {} inputs and {} mutations\n", target->name, inputs.size(), mutations);
} catch (const std::exception& error) {
  std::fprintf(stderr, "fuzz_replay: %s\n", error.what());
  return 1;
}
