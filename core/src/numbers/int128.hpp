#pragma once

#include <brine/detail/compiler.hpp>

#include <cmath>
#include <compare>
#include <utility>

namespace brine::detail {

/// A signed integer of 128 bits for compilers that have none. It wraps and divides as theirs does.
class StandardInt128 {
 public:
  StandardInt128() = default;
  template <std::integral T>
  constexpr StandardInt128(T number) noexcept
      : high_(std::cmp_less(number, 0) ? -1 : 0), low_(static_cast<std::uint64_t>(number)) {}
  /// Drops the fraction. The number must fit.
  explicit StandardInt128(long double number) noexcept {
    const long double size = std::abs(number);
    const StandardInt128 whole(static_cast<std::uint64_t>(size / word),
                               static_cast<std::uint64_t>(std::fmod(size, word)));
    *this = number < 0 ? -whole : whole;
  }

  template <std::integral T>
  constexpr explicit operator T() const noexcept {
    return static_cast<T>(low_);
  }
  template <std::floating_point T>
  explicit operator T() const noexcept {
    const StandardInt128 size = magnitude();
    const auto real =
        static_cast<T>(static_cast<long double>(size.high()) * word + static_cast<long double>(size.low_));
    return high_ < 0 ? -real : real;
  }

  friend constexpr auto operator<=>(const StandardInt128&, const StandardInt128&) = default;

  constexpr StandardInt128 operator-() const noexcept { return StandardInt128(~high(), ~low_) + 1; }
  friend constexpr StandardInt128 operator+(StandardInt128 a, StandardInt128 b) noexcept {
    return {a.high() + b.high() + (a.low_ + b.low_ < a.low_ ? 1 : 0), a.low_ + b.low_};
  }
  friend constexpr StandardInt128 operator-(StandardInt128 a, StandardInt128 b) noexcept { return a + -b; }
  friend constexpr StandardInt128 operator*(StandardInt128 a, StandardInt128 b) noexcept {
    const WideProduct product = standard::multiply_wide(a.low_, b.low_);
    return {product.high + a.high() * b.low_ + a.low_ * b.high(), product.low};
  }
  friend constexpr StandardInt128 operator/(StandardInt128 a, StandardInt128 b) noexcept {
    const StandardInt128 quotient = divide_magnitudes(a.magnitude(), b.magnitude());
    return (a.high_ < 0) != (b.high_ < 0) ? -quotient : quotient;
  }
  friend constexpr StandardInt128 operator%(StandardInt128 a, StandardInt128 b) noexcept { return a - a / b * b; }

  constexpr StandardInt128& operator*=(StandardInt128 factor) noexcept { return *this = *this * factor; }
  constexpr StandardInt128& operator--() noexcept { return *this = *this - 1; }

 private:
  static constexpr long double word = 0x1p64L;

  constexpr StandardInt128(std::uint64_t high, std::uint64_t low) noexcept
      : high_(static_cast<std::int64_t>(high)), low_(low) {}

  [[nodiscard]] constexpr std::uint64_t high() const noexcept { return static_cast<std::uint64_t>(high_); }
  [[nodiscard]] constexpr StandardInt128 magnitude() const noexcept { return high_ < 0 ? -*this : *this; }

  /// Long division, a bit at a time, of two numbers that are taken as unsigned.
  static constexpr StandardInt128 divide_magnitudes(StandardInt128 a, StandardInt128 b) noexcept {
    if (a.high_ == 0 && b.high_ == 0) return a.low_ / b.low_;
    StandardInt128 quotient = 0;
    StandardInt128 rest = 0;
    for (int bit = 0; bit < 128; ++bit, a = a + a) {
      rest = rest + rest + (a.high_ < 0 ? 1 : 0);
      const bool goes = std::pair(rest.high(), rest.low_) >= std::pair(b.high(), b.low_);
      if (goes) rest = rest - b;
      quotient = quotient + quotient + (goes ? 1 : 0);
    }
    return quotient;
  }

  std::int64_t high_ = 0;
  std::uint64_t low_ = 0;
};

#if defined(BRINE_HAS_INT128)
using Int128 = BuiltinInt128;
#else
using Int128 = StandardInt128;
#endif

}  // namespace brine::detail
