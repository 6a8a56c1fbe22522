#pragma once

#include <brine/limits.hpp>

#include <cstdint>
#include <span>

namespace brine::detail {

/// Divides the memory and work that one input may take among parts of it that are loaded separately, by their sizes.
/// Otherwise an input of many small parts would be granted the floor of each limit many times over.
class SharedLimits {
 public:
  /// `whole` is fixed for the input.
  SharedLimits(const Limits& whole, std::span<const std::uint64_t> part_sizes) noexcept;

  [[nodiscard]] Limits for_part(std::uint64_t size) const noexcept;

 private:
  Limits whole_;
  double total_size_ = 0;
};

}  // namespace brine::detail
