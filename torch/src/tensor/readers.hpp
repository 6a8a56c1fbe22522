#pragma once

// One way to the elements for each kind of tensor.

#include <brine/detail/sizes.hpp>

#include <functional>

#include "tensor/tensor_data.hpp"

namespace brine::detail {

/// How many elements are fetched, converted or streamed at a time.
inline constexpr std::uint64_t piece_elements = 1U << 20U;

/// The row-major elements that an operation wants, and in which dtype.
struct ReadRequest {
  DType dtype;
  std::uint64_t first;
  std::uint64_t count;
  unsigned threads = 1;
};

/// Fills `out` with `count` elements from `first` on, which lie within the request that it was made for. It keeps what
/// the next call can use again, and borrows its tensor.
using RangeReader = std::function<void(std::uint64_t first, std::uint64_t count, std::span<std::byte> out)>;

/// The reader for any tensor. It throws if the tensor cannot be read in that dtype.
[[nodiscard]] RangeReader open_reader(const TensorData& tensor, const ReadRequest& request);

/// The stored elements of a tensor that has a storage.
[[nodiscard]] RangeReader view_reader(const TensorData& tensor, const ReadRequest& request);
/// The dense form, in the tensor's own dtype.
[[nodiscard]] RangeReader sparse_reader(const TensorData& tensor, const ReadRequest& request);
/// The values that the integers stand for, as float32.
[[nodiscard]] RangeReader dequantizing_reader(const TensorData& tensor, const ReadRequest& request);
/// The values of `ScaledParts`, in the tensor's own dtype.
[[nodiscard]] RangeReader scaling_reader(const TensorData& tensor, const ReadRequest& request);
[[nodiscard]] RangeReader chunk_reader(const TensorData& tensor, const ReadRequest& request);

/// Calls `action(first, count, part of out)` for consecutive parts of at most `piece` elements of `dtype`.
template <class Action>
void for_each_piece(std::uint64_t first, std::uint64_t count, std::span<std::byte> out, DType dtype, Action action,
                    std::uint64_t piece = piece_elements) {
  for (std::uint64_t done = 0; done < count; done += piece) {
    const std::uint64_t length = std::min(piece, count - done);
    action(first + done, length, out.subspan(brine::size_bytes(dtype, done), brine::size_bytes(dtype, length)));
  }
}

/// Whether a tensor's elements are a run of its storage's bytes, just as they are.
[[nodiscard]] bool is_stored_as_read(const TensorData& tensor) noexcept;

/// All elements of a tensor that has a storage, in its own dtype; with no copy where they are stored so.
[[nodiscard]] Buffer view_bytes(const TensorData& tensor, unsigned threads = 1);

/// All elements of a plain tensor.
template <Element T>
[[nodiscard]] std::vector<T> plain_elements(const Tensor& tensor) {
  const TensorData& data = data_of(tensor);
  std::vector<T> elements(to_size(data.count));
  view_reader(data, {dtype_of<T>, 0, data.count})(0, data.count, std::as_writable_bytes(std::span(elements)));
  return elements;
}

}  // namespace brine::detail
