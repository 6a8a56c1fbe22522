#pragma once

// How far apart two runs of numbers are.

#include <brine/buffer.hpp>
#include <brine/pytorch/diff.hpp>

#include <complex>
#include <cstdint>

namespace brine::detail {

/// An int64 or a uint64.
struct WideInteger {
  bool is_negative;
  std::uint64_t magnitude;

  [[nodiscard]] static WideInteger of(std::int64_t number) noexcept {
    const auto bits = static_cast<std::uint64_t>(number);
    return {number < 0, number < 0 ? 0 - bits : bits};
  }
};

class Gaps {
 public:
  explicit Gaps(pytorch::Tolerance tolerance) noexcept : tolerance_(tolerance) {}

  void add(double a, double b) noexcept;
  void add(std::complex<double> a, std::complex<double> b) noexcept;
  void add(WideInteger a, WideInteger b) noexcept;
  /// Equally many elements, at any alignment. A dtype that does not convert can be compared only with itself.
  void add(ByteSpan a, DType a_dtype, ByteSpan b, DType b_dtype);
  void add_equal(std::uint64_t count) noexcept { compared_ += count; }
  void join(const Gaps& other) noexcept;

  [[nodiscard]] bool has_differences() const noexcept { return differing_ > 0; }
  /// Fills in the counts and the maxima.
  void describe(pytorch::Change& change) const noexcept;

 private:
  void add_finite(double gap, double size) noexcept;
  void add_not_finite(bool are_equal) noexcept;
  void add_reals(std::span<const double> a, std::span<const double> b) noexcept;
  void add_block(ByteSpan a, DType a_dtype, ByteSpan b, DType b_dtype);

  pytorch::Tolerance tolerance_;
  std::uint64_t compared_ = 0;
  std::uint64_t differing_ = 0;
  std::uint64_t not_finite_ = 0;
  double max_absolute_ = 0;
  double max_relative_ = 0;
};

}  // namespace brine::detail
