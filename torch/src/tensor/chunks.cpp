// A tensor that a distributed checkpoint saved as several boxes.

#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>

#include "tensor/readers.hpp"

namespace brine::detail {
namespace {

void check_chunk(const TensorData& whole, const Chunk& chunk) {
  if (chunk.tensor.dtype() != whole.dtype) {
    fail(ErrorCode::malformed, "a {} tensor has a {} chunk", name_of(whole.dtype), chunk.tensor.dtype_name());
  }
  const Dims shape = chunk.tensor.shape();
  bool fits = shape.size() == whole.rank() && chunk.offsets.size() == whole.rank();
  for (std::size_t dim = 0; fits && dim < shape.size() && chunk.tensor.element_count() > 0; ++dim) {
    fits = chunk.offsets[dim] >= 0 && shape[dim] <= whole.shape()[dim] - chunk.offsets[dim];
  }
  if (!fits) {
    fail(ErrorCode::malformed, "a chunk with shape {} at {} lies outside its tensor, which has shape {}",
         dims_text(shape), dims_text(chunk.offsets), dims_text(whole.shape()));
  }
}

/// How often a box covers an element is the sum of the signs of its corners that lie at or before that element in
/// every dimension. So the chunks tile the tensor exactly if all their corners cancel, except for the origin.
void check_tiling(const TensorData& whole, const std::vector<Chunk>& chunks, Budget& budget) {
  struct Corner {
    std::int64_t element;
    std::int64_t sign;
  };
  const std::uint64_t memory_before = budget.memory().spent();
  std::vector<Corner> corners{{0, -1}};
  for (const Chunk& chunk : chunks) {
    const std::size_t first = corners.size();
    corners.push_back({0, 1});
    for (std::size_t dim = 0; dim < whole.rank(); ++dim)
      corners[first].element += chunk.offsets[dim] * whole.strides()[dim];
    for (std::size_t dim = 0; dim < whole.rank(); ++dim) {
      const std::int64_t size = chunk.tensor.shape()[dim];
      if (chunk.offsets[dim] + size == whole.shape()[dim]) continue;
      const std::size_t end = corners.size();
      budget.memory().spend(end - first, sizeof(Corner) * 3);  // with the vector's growth
      budget.work().spend(end - first, price::sorted_item);
      for (std::size_t i = first; i < end; ++i) {
        corners.push_back({corners[i].element + size * whole.strides()[dim], -corners[i].sign});
      }
    }
  }
  std::ranges::sort(corners, {}, &Corner::element);
  std::int64_t excess = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    excess += corners[i].sign;
    if (excess != 0 && (i + 1 == corners.size() || corners[i + 1].element != corners[i].element)) {
      fail(ErrorCode::malformed, "the chunks of a tensor with shape {} {} at element {}", dims_text(whole.shape()),
           excess < 0 ? "leave a gap" : "overlap", corners[i].element);
    }
  }
  budget.memory().refund(budget.memory().spent() - memory_before);
}

/// Maps between the row-major orders of a chunk and of the whole, which agree on what comes first.
class ChunkMap {
 public:
  ChunkMap(const TensorData& whole, const Chunk& chunk)
      : whole_(whole), offsets_(chunk.offsets), shape_(chunk.tensor.shape()), count_(chunk.tensor.element_count()) {}

  /// How many of the chunk's elements come before this element of the whole.
  [[nodiscard]] std::uint64_t count_before(std::uint64_t element) const {
    std::uint64_t before = 0;
    std::uint64_t slice = count_;
    for (std::size_t dim = 0; dim < shape_.size(); ++dim) {
      slice /= shape_[dim];
      const std::int64_t index = static_cast<std::int64_t>(element / whole_.strides()[dim]) - offsets_[dim];
      element %= whole_.strides()[dim];
      before += std::clamp<std::int64_t>(index, 0, shape_[dim]) * slice;
      if (index < 0 || index >= shape_[dim]) break;
    }
    return before;
  }

  [[nodiscard]] std::uint64_t place_in_whole(std::uint64_t element) const {
    std::uint64_t place = 0;
    for (std::size_t dim = shape_.size(); dim-- > 0; element /= shape_[dim]) {
      place += (offsets_[dim] + element % shape_[dim]) * whole_.strides()[dim];
    }
    return place;
  }

  /// How many consecutive elements of the chunk are consecutive in the whole too.
  [[nodiscard]] std::uint64_t run() const {
    std::uint64_t length = 1;
    for (std::size_t dim = shape_.size(); dim-- > 0;) {
      length *= shape_[dim];
      if (shape_[dim] != whole_.shape()[dim]) break;
    }
    return length;
  }

 private:
  const TensorData& whole_;
  Dims offsets_;
  Dims shape_;
  std::uint64_t count_;
};

class ChunkReader {
 public:
  ChunkReader(const TensorData& whole, const ReadRequest& request) : whole_(whole), request_(request) {}

  void operator()(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) {
    for (const Chunk& chunk : *whole_.parts<std::vector<Chunk>>()) read_chunk(chunk, first, count, out);
  }

 private:
  void read_chunk(const Chunk& chunk, std::uint64_t first, std::uint64_t count, std::span<std::byte> out) {
    const ChunkMap map(whole_, chunk);
    const std::uint64_t begin = map.count_before(first);
    const std::uint64_t end = map.count_before(first + count);
    if (begin == end) return;

    const RangeReader read = view_reader(data_of(chunk.tensor), {request_.dtype, begin, end - begin, request_.threads});
    const std::size_t width = item_size(request_.dtype);
    const std::uint64_t run = map.run();
    const auto target = [&](std::uint64_t element) {
      return out.subspan((map.place_in_whole(element) - first) * width);
    };
    if (begin / run == (end - 1) / run) return read(begin, end - begin, target(begin).first((end - begin) * width));

    for (std::uint64_t start = begin; start < end; start += piece_elements) {
      const std::uint64_t stop = std::min(end, start + piece_elements);
      scratch_.resize(to_size(stop - start, width));
      read(start, stop - start, scratch_);
      for (std::uint64_t element = start; element < stop;) {
        const std::uint64_t length = std::min(stop - element, run - element % run);
        std::copy_n(&scratch_[(element - start) * width], length * width, target(element).begin());
        element += length;
      }
    }
  }

  const TensorData& whole_;
  ReadRequest request_;
  std::vector<std::byte> scratch_;
};

}  // namespace

Tensor chunked_tensor(DType dtype, Dims shape, std::vector<Chunk> chunks, Budget& budget) {
  const Limits& limits = budget.limits();
  TensorData whole(dtype, {shape, {}}, limits);
  for (const Chunk& chunk : chunks) check_chunk(whole, chunk);
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.tensor.element_count() == 0; });
  if (whole.count > 0) check_tiling(whole, chunks, budget);
  if (chunks.size() == 1) return chunks[0].tensor;

  Specials& specials = whole.edit_specials();
  if (!chunks.empty()) specials.device = chunks[0].tensor.device();
  specials.unreadable = dense_size_error(brine::size_bytes(dtype, whole.count), limits);
  if (elements_per_byte(dtype) > 1) {
    specials.unreadable.emplace(ErrorCode::unsupported, fmt::format("{} chunks cannot be joined", name_of(dtype)));
  }
  for (const Chunk& chunk : chunks) {
    if (!specials.unreadable) specials.unreadable = part_error(chunk.tensor, "the chunks of a larger one");
  }
  if (!specials.unreadable) specials.parts = std::move(chunks);
  return finish(std::move(whole));
}

RangeReader chunk_reader(const TensorData& tensor, const ReadRequest& request) { return ChunkReader(tensor, request); }

}  // namespace brine::detail
