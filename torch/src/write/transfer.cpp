#include "write/transfer.hpp"

#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>

#include "tensor/access.hpp"
#include "write/overflows.hpp"

namespace brine::detail {
namespace {

/// Small enough that the write finds in the processor's cache what the CRC has just read.
constexpr std::size_t transfer_piece = 256U << 10U;
constexpr std::uint64_t progress_step = 4U << 20U;

/// The CRC that the payload must have, where it is a whole storage byte for byte.
std::optional<std::uint32_t> expected_crc32(const Payload& payload) {
  const pytorch::Tensor& tensor = payload.tensor;
  const std::optional<pytorch::Storage> storage = tensor.storage();
  const bool is_verbatim = storage && payload.dtype == tensor.dtype() && tensor.is_contiguous() && !tensor.is_conj() &&
                           !tensor.is_neg() && !storage->is_big_endian() && payload.size() == storage->size_bytes();
  return is_verbatim ? storage->recorded_crc32() : std::nullopt;
}

}  // namespace

void Transfer::expect(std::span<const Payload> payloads) {
  for (const Payload& payload : payloads) {
    for (const pytorch::Storage& storage : storages_of(payload.tensor)) {
      if (sources_.insert(storage.identity())) stored_bytes_ = add_saturating(stored_bytes_, storage.size_bytes());
    }
  }
  for (const Payload& payload : payloads) {
    for_tensor(payload.name, [&] {
      budget_.output().spend(payload.size());
      budget_.work().spend(read_cost(payload.tensor));
    });
    total_ += payload.size();
  }
}

void Transfer::start() const {
  if (options_.progress) options_.progress(0, total_);
}

void Transfer::write(const Payload& payload, const Writer& output) {
  for_tensor(payload.name, [&] { write_checked(payload, output); });
}

void Transfer::write_checked(const Payload& payload, const Writer& output) {
  // The usual tensor is checked on its way out. Any other costs a pass of its own, once for each storage.
  const std::optional<std::uint32_t> expected = expected_crc32(payload);
  std::uint32_t crc = 0;
  OverflowCounter overflows(payload.tensor, payload.dtype);
  const auto write_pieces = [&](ByteSpan bytes) {
    while (!bytes.empty()) {
      const ByteSpan piece = bytes.first(std::min(bytes.size(), transfer_piece));
      if (expected) crc = crc32(piece, crc);
      overflows.add(piece);
      output(piece);
      advance(piece.size());
      bytes = bytes.subspan(piece.size());
    }
  };
  payload.tensor.stream(std::ref(write_pieces), payload.dtype, options_.read);
  overflows_ += overflows.count();
  if (expected == crc) return;
  for (const pytorch::Storage& storage : storages_of(payload.tensor)) storage.verify();
  // Reading makes a bool of any byte, so those may fairly differ from a sound storage.
  if (expected && payload.dtype != DType::boolean) {
    fail(ErrorCode::checksum, "the input changed while it was being copied");
  }
}

void Transfer::advance(std::uint64_t bytes) {
  done_ += bytes;
  if (!options_.progress || (done_ - reported_ < progress_step && done_ < total_)) return;
  reported_ = done_;
  options_.progress(done_, total_);
}

}  // namespace brine::detail
