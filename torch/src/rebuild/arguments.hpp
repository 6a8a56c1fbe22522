#pragma once

// Reading the arguments of PyTorch's rebuild functions.

#include <brine/builder.hpp>

#include <boost/container/small_vector.hpp>

#include "tensor/access.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {

using DimVector = boost::container::small_vector<std::int64_t, 8>;

[[nodiscard]] inline std::span<const std::int64_t> span_of(const DimVector& dims) noexcept {
  return {dims.data(), dims.size()};
}

/// A tuple or list of integers, or a `torch.Size`.
[[nodiscard]] DimVector read_dims(Value dims, const Limits& limits);

/// The "float32" of `torch.float32`, whether or not brine knows that dtype. Qschemes are spelled the same way.
[[nodiscard]] std::string_view read_torch_name(Value global);

/// The "sparse_coo" of `torch.sparse_coo`.
[[nodiscard]] std::string_view read_layout_name(Value layout);

/// "cuda:1", from such a string or from a `torch.device`.
[[nodiscard]] std::string read_device_name(Value device);

/// A bool, or the 0 or 1 that protocols 0 and 1 may have for it.
[[nodiscard]] bool read_flag(Value flag);

/// Throws unless there are between `least` and `most` arguments.
void check_count(Items arguments, std::size_t least, std::size_t most);

/// The start of a name from a file, short enough to be kept in each of many tensors.
[[nodiscard]] std::string_view clipped(std::string_view name) noexcept;

}  // namespace brine::detail
