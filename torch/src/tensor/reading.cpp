// The public reads: each checks its request, and chooses a reader for the kind of tensor.

#include <brine/detail/sizes.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>

#include "tensor/readers.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

bool wants_real_values(const TensorData& tensor, DType target) {
  return kind_of(tensor.dtype) == DTypeKind::quantized &&
         (kind_of(target) == DTypeKind::floating || kind_of(target) == DTypeKind::complex);
}

void check_readable(const TensorData& tensor, DType target) {
  if (tensor.specials && tensor.specials->unreadable) throw Error(*tensor.specials->unreadable);
  const bool is_quantized = kind_of(tensor.dtype) == DTypeKind::quantized;
  if (!can_convert(tensor.dtype, target) || (is_quantized && target == DType::boolean)) {
    fail(ErrorCode::unsupported, "a {} tensor cannot be converted to {}", name_of(tensor.dtype), name_of(target));
  }
  if (wants_real_values(tensor, target) && !tensor.parts<QuantizedParts>()) {
    fail(ErrorCode::unsupported, "these {} integers come with no scale, so they cannot be converted to {}",
         name_of(tensor.dtype), name_of(target));
  }
}

RangeReader converting(RangeReader read, DType from, DType to) {
  if (from == to) return read;
  return [read = std::move(read), from, to, scratch = std::vector<std::byte>()](
             std::uint64_t first, std::uint64_t count, std::span<std::byte> out) mutable {
    for_each_piece(first, count, out, to, [&](std::uint64_t start, std::uint64_t length, std::span<std::byte> part) {
      scratch.resize(brine::size_bytes(from, length));
      read(start, length, scratch);
      convert_elements(scratch, from, part, to);
    });
  };
}

ByteSpan view_in_place(const TensorData& tensor, DType target) {
  if (tensor.specials && tensor.specials->unreadable) throw Error(*tensor.specials->unreadable);
  if (!tensor.storage) {
    fail(ErrorCode::unsupported, "the elements are computed from the tensor's parts, so they can only be copied");
  }
  const Storage& storage = *tensor.storage;
  if (!TensorAccess::data(storage).hold()) {
    fail(ErrorCode::unsupported, "the elements are compressed or not mapped into memory, so they can only be copied");
  }
  return view_elements(
      {storage.bytes().bytes(), tensor.view(), storage.is_big_endian(), tensor.flags.is_conj, tensor.flags.is_neg},
      target);
}

}  // namespace

RangeReader open_reader(const TensorData& tensor, const ReadRequest& request) {
  check_readable(tensor, request.dtype);
  if (wants_real_values(tensor, request.dtype)) {
    return converting(dequantizing_reader(tensor, request), DType::float32, request.dtype);
  }
  if (tensor.storage) return view_reader(tensor, request);
  if (const auto* cast = tensor.parts<Cast>()) {
    const ReadRequest inner{tensor.dtype, request.first, request.count, request.threads};
    return converting(view_reader(data_of(cast->source), inner), tensor.dtype, request.dtype);
  }
  if (tensor.parts<pytorch::SparseParts>()) {
    return converting(sparse_reader(tensor, request), tensor.dtype, request.dtype);
  }
  if (tensor.parts<ScaledParts>()) return converting(scaling_reader(tensor, request), tensor.dtype, request.dtype);
  return chunk_reader(tensor, request);
}

}  // namespace brine::detail

namespace brine::pytorch {

ByteSpan Tensor::view_bytes(DType dtype) const { return detail::view_in_place(*data_, dtype); }

bool Tensor::has_view(DType dtype) const {
  try {
    static_cast<void>(view_bytes(dtype));
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::size_t Tensor::readable_count(DType dtype) const {
  detail::check_readable(*data_, dtype);
  return detail::to_size(data_->count);
}

Buffer Tensor::bytes(const ReadOptions& options) const {
  detail::check_readable(*data_, dtype());
  if (data_->storage) return detail::view_bytes(*data_, options.threads);
  std::vector<std::byte> elements(detail::to_size(size_bytes()));
  read(elements, dtype(), options);
  return elements;
}

void Tensor::read(std::span<std::byte> out, DType dtype, const ReadOptions& options) const {
  const std::uint64_t count = readable_count(dtype);
  if (out.size() != size_bytes(dtype)) {
    detail::fail(ErrorCode::mismatch, "a tensor with shape {} takes {} bytes as {}, but the buffer has {}",
                 detail::dims_text(shape()), size_bytes(dtype), name_of(dtype), out.size());
  }
  detail::open_reader(*data_, {dtype, 0, count, options.threads})(0, count, out);
}

void Tensor::read_range(std::uint64_t first, std::span<std::byte> out, DType dtype, const ReadOptions& options) const {
  detail::check_readable(*data_, dtype);
  const std::uint64_t total = data_->count;
  const std::uint64_t room = out.size() / item_size(dtype) * detail::elements_per_byte(dtype);
  const std::uint64_t count = std::min(room, total - std::min(first, total));
  if (first > total || brine::size_bytes(dtype, count) != out.size()) {
    detail::fail(ErrorCode::invalid_argument,
                 "{} bytes from element {} on are no range of whole {} elements in a tensor that has {}", out.size(),
                 first, name_of(dtype), total);
  }
  detail::open_reader(*data_, {dtype, first, count, options.threads})(first, count, out);
}

void Tensor::stream(const Writer& write, DType dtype, const ReadOptions& options) const {
  detail::check_readable(*data_, dtype);
  const std::uint64_t total = data_->count;
  const bool needs_no_copy = dtype == data_->dtype && detail::is_stored_as_read(*data_);
  const auto read_piece = needs_no_copy ? nullptr : detail::open_reader(*data_, {dtype, 0, total, options.threads});
  std::vector<std::byte> piece;
  for (std::uint64_t first = 0; first < total; first += detail::piece_elements) {
    const std::uint64_t count = std::min(detail::piece_elements, total - first);
    if (needs_no_copy) {
      write(data_->storage->bytes(brine::size_bytes(dtype, data_->offset + first), brine::size_bytes(dtype, count))
                .bytes());
    } else {
      piece.resize(brine::size_bytes(dtype, count));
      read_piece(first, count, piece);
      write(piece);
    }
  }
}

std::uint32_t Tensor::crc32(const ReadOptions& options) const {
  std::uint32_t crc = 0;
  stream([&](ByteSpan piece) { crc = detail::crc32(piece, crc); }, dtype(), options);
  return crc;
}

}  // namespace brine::pytorch
