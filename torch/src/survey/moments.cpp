#include "survey/moments.hpp"

#include <brine/detail/compiler.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace brine::detail {
namespace {

template <class Real>
struct Extremes {
  Real min;
  Real max;
  std::uint64_t zeros;
};

/// It compares the bits as integers, which compilers turn into vector code, and by which a NaN is an extreme too.
template <class Real>
BRINE_ALWAYS_INLINE inline Extremes<Real> find_extremes(std::span<const Real> numbers) noexcept {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  constexpr Bits magnitude = std::numeric_limits<Bits>::max();
  Bits least = magnitude;
  Bits most = ~magnitude;
  Bits zeros = 0;
  for (const Real number : numbers) {
    const auto bits = std::bit_cast<Bits>(number);
    const Bits rank = bits < 0 ? bits ^ magnitude : bits;
    least = rank < least ? rank : least;
    most = rank > most ? rank : most;
    zeros += (bits & magnitude) == 0 ? 1 : 0;
  }
  const auto number_of = [](Bits rank) { return std::bit_cast<Real>(rank < 0 ? rank ^ magnitude : rank); };
  return {number_of(least), number_of(most), static_cast<std::uint64_t>(zeros)};
}

struct Spread {
  double offset;
  double deviation;
};

/// `origin` must be near the numbers. Each lane has sums of its own, so that vector code adds in the same order.
template <class Real>
BRINE_ALWAYS_INLINE inline Spread find_spread(std::span<const Real> numbers, double origin) noexcept {
  constexpr std::size_t lanes = 16;
  double sums[lanes] = {};
  double squares[lanes] = {};
  const Real* next = numbers.data();
  for (std::size_t rows = numbers.size() / lanes; rows > 0; --rows, next += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const double distance = next[lane] - origin;
      sums[lane] += distance;
      squares[lane] += distance * distance;
    }
  }
  double sum = 0;
  double square = 0;
  for (const Real number : numbers.last(numbers.size() % lanes)) {
    sum += number - origin;
    square += (number - origin) * (number - origin);
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    sum += sums[lane];
    square += squares[lane];
  }
  const auto count = static_cast<double>(numbers.size());
  return {sum / count, std::sqrt(std::max(0.0, (square - sum * (sum / count)) / count))};
}

/// Moves the finite numbers to the front, and counts the others.
template <class Real>
std::span<Real> keep_finite(std::span<Real> numbers, Moments& moments) noexcept {
  std::size_t kept = 0;
  for (const Real number : numbers) {
    numbers[kept] = number;
    kept += std::isfinite(number) ? 1 : 0;
    moments.nan += std::isnan(number) ? 1 : 0;
  }
  moments.inf = numbers.size() - kept - moments.nan;
  return numbers.first(kept);
}

template <class Real>
BRINE_ALWAYS_INLINE inline Moments moments_of_reals(std::span<Real> numbers) noexcept {
  Moments moments;
  Extremes<Real> extremes = find_extremes<Real>(numbers);
  if (!std::isfinite(extremes.min) || !std::isfinite(extremes.max)) {
    numbers = keep_finite(numbers, moments);
    extremes = find_extremes<Real>(numbers);
  }
  if (numbers.empty()) return moments;
  moments.zeros = extremes.zeros;
  moments.finite = numbers.size();
  moments.min = double{extremes.min};
  moments.max = double{extremes.max};

  // The squares of these would leave the range of a double. Scaling by a power of two changes no digit.
  const double largest = std::max(-extremes.min, extremes.max);
  const double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 && largest > 0 ? 0x1p600 : 1;
  if (scale != 1) {
    for (Real& number : numbers) number = static_cast<Real>(number * scale);
  }
  // The origin is the point of the range that is nearest to zero, so no distance is larger than its number.
  moments.origin = std::clamp<double>(0, extremes.min, extremes.max);
  Spread spread = find_spread<Real>(numbers, moments.origin * scale);
  if (std::abs(spread.offset) > 4 * spread.deviation) {  // the squares have cancelled: start again from the mean
    const double mean = moments.origin * scale + spread.offset;
    moments.origin = mean / scale;
    spread = find_spread<Real>(numbers, mean);
  }
  moments.offset = spread.offset / scale;
  moments.deviation = spread.deviation / scale;
  return moments;
}

/// The results are the same, since the compiler may neither reorder nor fuse arithmetic.
template <class Real>
BRINE_AVX2 Moments moments_with_wide_vectors(std::span<Real> numbers) noexcept {
  return moments_of_reals(numbers);
}

/// A double cannot tell large integers apart, but it can their distances from one of them.
template <class Integer>
Moments moments_of_integers(std::span<const Integer> numbers) noexcept {
  if (numbers.empty()) return {};
  const auto [least, most] = std::ranges::minmax(numbers);
  const Integer base = std::clamp<Integer>(0, least, most) / 2048 * 2048;  // a double holds it exactly
  std::array<double, Moments::block_size> distances;
  std::ranges::transform(numbers, distances.begin(), [&](Integer each) { return static_cast<double>(each - base); });
  Moments moments = Moments::of(std::span(distances.data(), numbers.size()));
  moments.zeros = std::ranges::count(numbers, Integer{0});
  moments.min = least;
  moments.max = most;
  moments.offset += moments.origin;
  moments.origin = static_cast<double>(base);
  return moments;
}

}  // namespace

Moments Moments::of_zeros(std::uint64_t count, pytorch::Number zero) noexcept {
  return {.zeros = count, .finite = count, .min = zero, .max = zero};
}

Moments Moments::of(std::span<float> numbers) noexcept {
  return has_avx2() ? moments_with_wide_vectors(numbers) : moments_of_reals(numbers);
}
Moments Moments::of(std::span<double> numbers) noexcept {
  return has_avx2() ? moments_with_wide_vectors(numbers) : moments_of_reals(numbers);
}
Moments Moments::of(std::span<std::int64_t> numbers) noexcept { return moments_of_integers<std::int64_t>(numbers); }
Moments Moments::of(std::span<std::uint64_t> numbers) noexcept { return moments_of_integers<std::uint64_t>(numbers); }

void Moments::join(const Moments& other) noexcept {
  nan += other.nan;
  inf += other.inf;
  zeros += other.zeros;
  if (other.finite == 0) return;
  min = finite == 0 ? other.min : std::min(min, other.min);
  max = finite == 0 ? other.max : std::max(max, other.max);

  // The larger run keeps its origin, which the mean stays near.
  const Moments& large = finite >= other.finite ? *this : other;
  const Moments& small = finite >= other.finite ? other : *this;
  const auto total = static_cast<double>(finite + other.finite);
  const double large_share = static_cast<double>(large.finite) / total;
  const double small_share = static_cast<double>(small.finite) / total;
  // In quarters, since the way from one end of a double's range to the other is too long for it.
  const double gap = (small.origin / 4 - large.origin / 4) + (small.offset / 4 - large.offset / 4);
  const double within = std::hypot(std::sqrt(large_share) * large.deviation, std::sqrt(small_share) * small.deviation);
  deviation = std::hypot(within, 4 * std::sqrt(large_share * small_share) * gap);

  // The origin moves to the new mean, and the offset keeps what that sum rounds off.
  const double start = large.origin / 4;
  const double step = large.offset / 4 + small_share * gap;
  const double end = start + step;
  const double taken = end - start;
  offset = 4 * ((start - (end - taken)) + (step - taken));
  origin = 4 * end;
  finite += other.finite;
}

}  // namespace brine::detail
