#pragma once

// The figures of a run of numbers, in a form in which runs can be joined without losing accuracy.

#include <brine/pytorch/stats.hpp>

#include <cstdint>
#include <span>

namespace brine::detail {

struct Moments {
  /// Of `count` zeros, which have the type of `zero`.
  [[nodiscard]] static Moments of_zeros(std::uint64_t count, pytorch::Number zero) noexcept;

  /// These may overwrite the numbers. They are accurate for up to `block_size` of them.
  [[nodiscard]] static Moments of(std::span<float> numbers) noexcept;
  [[nodiscard]] static Moments of(std::span<double> numbers) noexcept;
  [[nodiscard]] static Moments of(std::span<std::int64_t> numbers) noexcept;
  [[nodiscard]] static Moments of(std::span<std::uint64_t> numbers) noexcept;
  static constexpr std::size_t block_size = 4096;

  void join(const Moments& other) noexcept;
  [[nodiscard]] double mean() const noexcept { return origin + offset; }

  std::uint64_t nan = 0;
  std::uint64_t inf = 0;
  std::uint64_t zeros = 0;
  std::uint64_t finite = 0;  ///< The members below are about these.
  pytorch::Number min{};
  pytorch::Number max{};
  /// The mean is their sum. Far from zero, one double would have no digits left for the spread.
  double origin = 0;
  double offset = 0;
  double deviation = 0;  ///< Not its square, which a double may be unable to hold.
};

}  // namespace brine::detail
