#pragma once

#include <brine/internal/strided.hpp>

#include <memory>
#include <vector>

#include "array/gather.hpp"
#include "array/step_chain.hpp"

namespace brine::detail {

/// Copies ranges of a checked, non-empty view, for one thread. It cuts a range into boxes, a box into planes and a
/// plane into tiles that fit the cache, so that it reads and writes whole cache lines whatever the strides are.
class RangeCopier {
 public:
  RangeCopier(const Strided& source, const StepChain& convert, bool portable);

  void copy(std::uint64_t first, std::uint64_t count, std::byte* output);

 private:
  struct Axis {
    std::uint64_t size;
    std::uint64_t stride;  ///< In the storage, in the unit of a `Tile`.
    std::uint64_t step;    ///< In row-major elements.
  };

  [[nodiscard]] std::uint64_t position_of(std::uint64_t element) const noexcept;
  void copy_box(std::vector<Axis> box, std::uint64_t start, std::byte* output);
  void copy_plane(Axis rows, Axis columns, std::uint64_t start, std::byte* output);
  void copy_tile(const Tile& tile, std::byte* output, std::size_t pitch);

  const StepChain& convert_;
  const std::byte* storage_;
  std::uint64_t start_;
  std::vector<Axis> axes_;
  bool is_packed_;
  Gather gather_;
  std::unique_ptr<std::byte[]> staging_;
};

}  // namespace brine::detail
