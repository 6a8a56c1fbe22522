#pragma once

// Changes that keep a file's structure, so that they reach the code behind its checksums, lengths and opcodes.

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>

namespace brine::fuzz {

class Mutator {
 public:
  /// Changes bytes with no regard for their meaning.
  using Scramble = std::function<void(std::string&)>;

  /// Equal seeds give equal changes. Without `scramble`, it flips, inserts and deletes bytes itself.
  explicit Mutator(std::uint32_t seed, Scramble scramble = {}) : random_(seed), scramble_(std::move(scramble)) {}

  /// A file with one change, at any depth: a zip, tar, safetensors, .npy or JSON file, or pickles.
  [[nodiscard]] std::string mutate(std::string file);
  /// A pickle with one of its values replaced by one of `donor`.
  [[nodiscard]] std::string graft(std::string_view pickle, std::string_view donor);

  // For the parts of the mutator.

  [[nodiscard]] std::size_t below(std::size_t limit) { return random_() % limit; }
  [[nodiscard]] bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Choices>
  [[nodiscard]] decltype(auto) pick(Choices& choices) {
    return choices[below(std::size(choices))];
  }
  /// Mostly small, or next to a power of two.
  [[nodiscard]] std::int64_t number();
  [[nodiscard]] std::string scrambled(std::string bytes);

 private:
  std::mt19937 random_;
  Scramble scramble_;
  int depth_ = 0;
};

/// The opcodes that push one random value.
std::string generate_value(Mutator& mutator);
std::string generate_integer(std::int64_t number);
std::string generate_global(Mutator& mutator);

/// `bytes` after an opcode and their length.
std::string counted(char opcode, std::string_view bytes);
std::string little_endian(std::uint64_t number, std::size_t size);

/// Changes a value in one of the pickles that `file` starts with.
std::string mutate_pickles(std::string_view file, Mutator& mutator);

}  // namespace brine::fuzz
