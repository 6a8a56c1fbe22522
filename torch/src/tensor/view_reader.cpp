// Reads a strided view: in place if its storage is in memory, else through a window that is fetched as needed.

#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include "tensor/readers.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

/// The part of a view that holds a range of its elements.
struct Box {
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  std::int64_t offset;
  std::uint64_t first;  ///< Where the range starts among the elements of the box.
};

/// Whether the slices along a dimension overlap in the storage, as the rows of a transposed matrix do.
bool interleaves(const TensorData& tensor, std::size_t dim) {
  const Layout slice{DType::uint8, tensor.shape().subspan(dim + 1), tensor.strides().subspan(dim + 1)};
  return tensor.shape()[dim] > 1 && static_cast<std::uint64_t>(tensor.strides()[dim]) < bytes_needed(slice);
}

/// With `more_follow`, the box is not narrowed where the next range would need the same bytes again.
Box box_around(const TensorData& tensor, std::uint64_t first, std::uint64_t count, bool more_follow) {
  if (is_contiguous(tensor.view())) {
    return {{static_cast<std::int64_t>(count)}, {1}, tensor.offset + static_cast<std::int64_t>(first), 0};
  }
  const Dims shape = tensor.shape();
  const Dims strides = tensor.strides();
  Box box{{shape.begin(), shape.end()}, {strides.begin(), strides.end()}, tensor.offset, first};
  std::uint64_t slice = tensor.count;
  for (std::size_t dim = 0; dim < tensor.rank() && !(more_follow && interleaves(tensor, dim)); ++dim) {
    slice /= shape[dim];
    const std::uint64_t low = box.first / slice;
    const std::uint64_t high = (box.first + count - 1) / slice;
    box.shape[dim] = static_cast<std::int64_t>(high - low + 1);
    box.offset += static_cast<std::int64_t>(low) * strides[dim];
    box.first -= low * slice;
    if (high != low) break;
  }
  return box;
}

class ViewReader {
 public:
  ViewReader(const TensorData& tensor, const ReadRequest& request)
      : tensor_(tensor), storage_(*tensor.storage), request_(request) {}

  void operator()(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) {
    if (count == 0) return;
    const StorageData& data = TensorAccess::data(storage_);
    if (data.is_resident()) {
      copy(storage_.bytes().bytes(), tensor_.view(), first, out);
    } else if (request_.dtype == tensor_.dtype && is_stored_as_read(tensor_)) {
      located([&] { return Location{.member = data.member()}; },
              [&] { data.read_into(brine::size_bytes(tensor_.dtype, tensor_.offset + first), out); });
    } else {
      for_each_piece(first, count, out, request_.dtype, [this](auto... piece) { read_through_window(piece...); });
    }
  }

 private:
  void read_through_window(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) {
    const Box box = box_around(tensor_, first, count, count < request_.count);
    Layout layout{tensor_.dtype, box.shape, box.strides, box.offset};
    const auto per_byte = static_cast<std::int64_t>(elements_per_byte(tensor_.dtype));
    const std::int64_t start = box.offset - box.offset % per_byte;
    const std::uint64_t begin = brine::size_bytes(tensor_.dtype, start);
    const std::uint64_t end = bytes_needed(layout);
    if (begin < window_begin_ || end > window_begin_ + window_.size()) {
      window_ = {};
      window_ = storage_.bytes(begin, end - begin);
      window_begin_ = begin;
    }
    layout.offset -= start;
    copy(window_.bytes().subspan(begin - window_begin_), layout, box.first, out);
  }

  void copy(ByteSpan bytes, const Layout& layout, std::uint64_t first, std::span<std::byte> out) const {
    copy_elements({bytes, layout, storage_.is_big_endian(), tensor_.flags.is_conj, tensor_.flags.is_neg},
                  request_.dtype, out, {.first = first, .threads = request_.threads});
  }

  const TensorData& tensor_;
  const Storage& storage_;
  ReadRequest request_;
  Buffer window_;
  std::uint64_t window_begin_ = 0;
};

}  // namespace

RangeReader view_reader(const TensorData& tensor, const ReadRequest& request) { return ViewReader(tensor, request); }

bool is_stored_as_read(const TensorData& tensor) noexcept {
  // A stored bool may be any byte, and the last byte of a packed tensor may hold anything in its unused bits.
  return tensor.storage && !tensor.flags.is_conj && !tensor.flags.is_neg && !tensor.storage->is_big_endian() &&
         tensor.dtype != DType::boolean && elements_per_byte(tensor.dtype) == 1 && is_contiguous(tensor.view());
}

Buffer view_bytes(const TensorData& tensor, unsigned threads) {
  if (tensor.count == 0) return {};
  const std::uint64_t size = brine::size_bytes(tensor.dtype, tensor.count);
  if (is_stored_as_read(tensor)) return tensor.storage->bytes(brine::size_bytes(tensor.dtype, tensor.offset), size);
  std::vector<std::byte> bytes(to_size(size));
  view_reader(tensor, {tensor.dtype, 0, tensor.count, threads})(0, tensor.count, bytes);
  return bytes;
}

}  // namespace brine::detail
