#include <brine/detail/budget.hpp>
#include <brine/internal/shared_limits.hpp>

#include <algorithm>

namespace brine::detail {

SharedLimits::SharedLimits(const Limits& whole, std::span<const std::uint64_t> part_sizes) noexcept : whole_(whole) {
  for (const std::uint64_t size : part_sizes) total_size_ += static_cast<double>(size);
}

Limits SharedLimits::for_part(std::uint64_t size) const noexcept {
  constexpr std::uint64_t least = 64U << 10U;  // what even the smallest load needs
  Limits part = whole_;
  for (const Limit limit : {&Limits::memory, &Limits::decompressed, &Limits::work}) {
    const std::uint64_t allowed = (whole_.*limit).floor;
    const double share = static_cast<double>(allowed) * (static_cast<double>(size) / total_size_);
    if (allowed > least && share < static_cast<double>(allowed)) {
      part.*limit = std::max(least, static_cast<std::uint64_t>(share));
    }
  }
  return part;
}

}  // namespace brine::detail
