#include "diff/gaps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "survey/numbers.hpp"

namespace brine::detail {
namespace {

constexpr std::size_t pairs_in_block = 1024;

template <Element T>
class WideBlock {
 public:
  WideBlock(ByteSpan elements, DType dtype) : numbers(widen(elements, dtype, std::span<T>(room_))) {}
  WideBlock(const WideBlock&) = delete;
  WideBlock& operator=(const WideBlock&) = delete;

 private:
  std::array<T, pairs_in_block> room_;

 public:
  const std::span<const T> numbers;
};

std::vector<WideInteger> wide_integers(ByteSpan elements, DType dtype) {
  const bool is_unsigned = dtype == DType::uint64;
  const WideBlock<std::int64_t> block(elements, is_unsigned ? DType::int64 : dtype);
  std::vector<WideInteger> integers(block.numbers.size());
  std::ranges::transform(block.numbers, integers.begin(), [&](std::int64_t bits) {
    return is_unsigned ? WideInteger{false, static_cast<std::uint64_t>(bits)} : WideInteger::of(bits);
  });
  return integers;
}

}  // namespace

inline void Gaps::add_finite(double gap, double size) noexcept {
  ++compared_;
  differing_ += gap > tolerance_.absolute + tolerance_.relative * size ? 1 : 0;
  max_absolute_ = std::max(max_absolute_, gap);
  if (gap > max_relative_ * size && size > 0) max_relative_ = std::max(max_relative_, gap / size);
}

inline void Gaps::add_not_finite(bool are_equal) noexcept {
  ++compared_;
  differing_ += are_equal ? 0 : 1;
  not_finite_ += are_equal ? 0 : 1;
}

void Gaps::add_reals(std::span<const double> a, std::span<const double> b) noexcept {
  Gaps local = *this;  // which can stay in registers
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isfinite(a[i]) && std::isfinite(b[i])) {
      local.add_finite(std::abs(a[i] - b[i]), std::abs(b[i]));
    } else {
      local.add_not_finite(a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i])));
    }
  }
  *this = local;
}

void Gaps::add(double a, double b) noexcept { add_reals({&a, 1}, {&b, 1}); }

void Gaps::add(std::complex<double> a, std::complex<double> b) noexcept {
  const auto is_finite = [](std::complex<double> z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); };
  const auto is_nan = [](std::complex<double> z) { return std::isnan(z.real()) || std::isnan(z.imag()); };
  if (is_finite(a) && is_finite(b)) {
    add_finite(std::abs(a - b), std::min(std::abs(b), std::numeric_limits<double>::max()));
  } else {
    add_not_finite(a == b || (is_nan(a) && is_nan(b)));
  }
}

void Gaps::add(WideInteger a, WideInteger b) noexcept {
  const auto [low, high] = std::minmax(a.magnitude, b.magnitude);
  const double gap = a.is_negative == b.is_negative ? static_cast<double>(high - low)
                                                    : static_cast<double>(high) + static_cast<double>(low);
  add_finite(gap, static_cast<double>(b.magnitude));
}

void Gaps::add_block(ByteSpan a, DType a_dtype, ByteSpan b, DType b_dtype) {
  const auto add_each = [this](const auto& left, const auto& right) {
    for (std::size_t i = 0; i < left.size(); ++i) add(left[i], right[i]);
  };
  if (kind_of(a_dtype) == DTypeKind::opaque) {
    const std::size_t width = item_size(a_dtype);
    for (std::size_t at = 0; at < a.size(); at += width) differing_ += std::memcmp(&a[at], &b[at], width) != 0 ? 1 : 0;
    compared_ += a.size() / width;
  } else if (kind_of(a_dtype) == DTypeKind::complex || kind_of(b_dtype) == DTypeKind::complex) {
    using Points = WideBlock<std::complex<double>>;
    add_each(Points(a, a_dtype).numbers, Points(b, b_dtype).numbers);
  } else if (is_integral(a_dtype) && is_integral(b_dtype) && std::max(item_size(a_dtype), item_size(b_dtype)) == 8) {
    add_each(wide_integers(a, a_dtype), wide_integers(b, b_dtype));
  } else {
    add_reals(WideBlock<double>(a, a_dtype).numbers, WideBlock<double>(b, b_dtype).numbers);
  }
}

void Gaps::add(ByteSpan a, DType a_dtype, ByteSpan b, DType b_dtype) {
  const std::size_t a_width = item_size(a_dtype);
  const std::size_t b_width = item_size(b_dtype);
  const std::size_t count = a.size() / a_width;
  const auto are_identical = [&](ByteSpan left, ByteSpan right) {
    return a_dtype == b_dtype && std::memcmp(left.data(), right.data(), left.size()) == 0;
  };
  if (count == 0 || are_identical(a, b)) return add_equal(count);
  for (std::size_t first = 0; first < count; first += pairs_in_block) {
    const std::size_t size = std::min(pairs_in_block, count - first);
    const ByteSpan left = a.subspan(first * a_width, size * a_width);
    const ByteSpan right = b.subspan(first * b_width, size * b_width);
    if (are_identical(left, right)) {
      add_equal(size);
    } else {
      add_block(left, a_dtype, right, b_dtype);
    }
  }
}

void Gaps::join(const Gaps& other) noexcept {
  compared_ += other.compared_;
  differing_ += other.differing_;
  not_finite_ += other.not_finite_;
  max_absolute_ = std::max(max_absolute_, other.max_absolute_);
  max_relative_ = std::max(max_relative_, other.max_relative_);
}

void Gaps::describe(pytorch::Change& change) const noexcept {
  change.compared = compared_;
  change.differing = differing_;
  change.not_finite = not_finite_;
  // A largest difference of 0 beside elements that differ would mislead.
  if (compared_ == 0 || (differing_ > 0 && max_absolute_ == 0)) return;
  change.max_abs_diff = max_absolute_;
  if (max_relative_ > 0 || max_absolute_ == 0) change.max_rel_diff = max_relative_;
}

}  // namespace brine::detail
