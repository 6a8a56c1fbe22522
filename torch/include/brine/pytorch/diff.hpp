#pragma once

// How two files differ, as `brine diff` prints it.

#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/selection.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace brine::pytorch {

/// Two numbers count as equal if `|a - b| <= absolute + relative * |b|`, as in `torch.isclose`.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

struct DiffOptions {
  /// If there is a tolerance, dtypes may differ too, and an int may equal a float. NaN always equals NaN.
  std::optional<Tolerance> tolerance{};
  Listing listing = Listing::state_dict;
  Selection selection{};  ///< For both sides, and for the names of other values too.
  bool tensors_only = false;
  unsigned threads = all_cores;
  /// Called now and then, on the calling thread, with how many bytes are done. To cancel, throw.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
};

/// A name that both files have, but whose values differ.
struct Change {
  /// The first that applies. The numbers are stable.
  enum class Kind {
    shape,     ///< Of tensors. Their elements are not compared.
    dtype,     ///< Of tensors. Their elements are compared too.
    elements,  ///< Of tensors.
    value,     ///< Anything but two tensors.
  };

  std::string name;
  Kind kind;
  std::string a{};  ///< For people: "float32 [2, 3]", or the start of a value's `repr`.
  std::string b{};
  std::uint64_t compared = 0;   ///< How many pairs of numbers were compared.
  std::uint64_t differing = 0;  ///< How many of them are not equal.
  /// How many of those differ because one is a NaN or an infinity. The two maxima leave them out.
  std::uint64_t not_finite = 0;
  std::optional<double> max_abs_diff{};  ///< Empty if no finite numbers were compared, or only the others differ.
  std::optional<double> max_rel_diff{};  ///< Relative to `b`, where that is not 0.
};

/// A name that both sides have, but that could not be read on one of them.
struct Uncompared {
  std::string name;
  Error reason;
};

/// In each list the tensors come first, in file order.
struct DiffReport {
  std::vector<std::string> only_in_a;
  std::vector<std::string> only_in_b;
  std::vector<Change> changed;
  std::vector<Uncompared> not_compared;
  std::uint64_t same_tensors = 0;
  /// A sentence for each thing that was left aside, and for each step of the selection that matched nothing.
  std::vector<std::string> notes;

  [[nodiscard]] bool has_differences() const noexcept {
    return !only_in_a.empty() || !only_in_b.empty() || !changed.empty();
  }
  [[nodiscard]] bool is_same() const noexcept { return !has_differences() && not_compared.empty(); }
};

/// Compares tensors by name, reading them in pieces. If both formats can hold other values, it compares those by path.
/// The order of names, keys and set members does not matter. The limits are the sum of both checkpoints' limits.
[[nodiscard]] DiffReport diff(const Checkpoint& a, const Checkpoint& b, const DiffOptions& options = {});
/// The same for tensors alone.
[[nodiscard]] DiffReport diff(const StateDict& a, const StateDict& b, const Limits& limits,
                              const DiffOptions& options = {});

/// What `brine diff --json` prints, with no final newline.
[[nodiscard]] std::string to_json(const DiffReport& report);

}  // namespace brine::pytorch
