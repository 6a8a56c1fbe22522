#pragma once

// Statistics of the elements of tensors, as `brine stats` prints them.

#include <brine/limits.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace brine::pytorch {

/// An element's exact value: uint64 for that dtype, int64 for the other integers and bool, and else a double.
using Number = std::variant<double, std::int64_t, std::uint64_t>;

/// Of the finite elements.
struct Distribution {
  Number min;
  Number max;
  double mean = 0;
  double std = 0;  ///< The standard deviation, with no correction.
  /// Counts in `StatsOptions::bins` equal steps from `min` to `max`. If those are equal, the first holds all.
  std::vector<std::uint64_t> histogram{};
};

/// A sparse tensor counts as its dense form, a quantized one as the values that it stands for, a nested one as all its
/// components, and a complex one as its magnitudes.
struct TensorStats {
  std::string name;
  std::uint64_t count = 0;  ///< Of all elements.
  std::uint64_t nan = 0;
  std::uint64_t inf = 0;
  std::uint64_t zeros = 0;
  std::optional<Distribution> finite{};  ///< Empty if no element is finite.
  /// Why there are no figures, as for a meta tensor. The counts are then 0.
  std::optional<Error> unreadable{};

  [[nodiscard]] bool is_finite() const noexcept { return nan == 0 && inf == 0; }
};

struct StatsOptions {
  unsigned threads = all_cores;  ///< The figures do not depend on it.
  std::size_t bins = 0;          ///< For histograms, which take a second pass. At most 65,536.
  /// Called now and then, on the calling thread, with how many bytes are done. To cancel, throw.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
};

/// The statistics of each tensor, in order. It reads in pieces, and reads tied tensors once. All the reading counts
/// against one `work` limit, so pass `Checkpoint::limits()`. A tensor that cannot be read does not stop the others.
[[nodiscard]] std::vector<TensorStats> stats(const StateDict& tensors, const Limits& limits,
                                             const StatsOptions& options = {});

/// What `brine stats --json` prints, with no final newline.
[[nodiscard]] std::string to_json(std::span<const TensorStats> tensors);

}  // namespace brine::pytorch
