#include "write/transfer.hpp"
#include "tensor/factories.hpp"

#include <brine/detail/budget.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/output_file.hpp>

#include <unordered_set>

namespace brine::detail {
namespace {

/// Small enough that the write finds in the processor's cache what the CRC has just read.
constexpr std::size_t transfer_piece = 256U << 10U;
constexpr std::uint64_t progress_step = 4U << 20U;

std::uint64_t size_of_storages(const std::vector<Payload>& payloads) {
  std::unordered_set<const void*> seen;
  std::uint64_t total = 0;
  for (const Payload& payload : payloads) {
    if (!seen.insert(payload.tensor.identity()).second) continue;
    for (const pytorch::Storage& storage : storages_of(payload.tensor)) {
      if (!seen.insert(storage.identity()).second) continue;
      total = add_saturating(total, storage.size_bytes());
    }
  }
  return total;
}

/// The CRC that the payload must have, where it is a whole storage byte for byte.
std::optional<std::uint32_t> expected_crc32(const Payload& payload) {
  const pytorch::Tensor& tensor = payload.tensor;
  const std::optional<pytorch::Storage> storage = tensor.storage();
  const bool is_verbatim = storage && payload.dtype == tensor.dtype() && tensor.is_contiguous() && !tensor.is_conj() &&
                           !tensor.is_neg() && !storage->is_big_endian() && payload.size() == storage->size_bytes();
  return is_verbatim ? storage->recorded_crc32() : std::nullopt;
}

}  // namespace

void check_options(const pytorch::SaveOptions& options) {
  if (options.dtype && kind_of(*options.dtype) != DTypeKind::floating) {
    fail(ErrorCode::invalid_argument, "tensors can be saved in another floating-point dtype, but {} is none",
         name_of(*options.dtype));
  }
}

DType saved_dtype(const pytorch::Tensor& tensor, const pytorch::SaveOptions& options) {
  const DTypeKind kind = kind_of(tensor.dtype());
  const bool converts = options.dtype && (kind == DTypeKind::floating || kind == DTypeKind::quantized);
  return converts ? *options.dtype : tensor.dtype();
}

void fail_to_save(const Error& reason, std::string_view name) {
  const Error advised(reason.code(), reason.message() + "; leave it out with --exclude (StateDict::exclude)",
                      reason.location());
  throw advised.within({.tensor = std::string(name)});
}

Transfer::Transfer(const std::vector<Payload>& payloads, const pytorch::SaveOptions& options) : options_(options) {
  const auto input_size = [&] { return size_of_storages(payloads); };
  Account output(&Limits::output, options.limits, input_size);
  Account work(&Limits::work, options.limits, input_size);
  for (const Payload& payload : payloads) {
    located([&] { return Location{.tensor = std::string(payload.name)}; },
            [&] {
              output.spend(payload.size());
              work.spend(read_cost(payload.tensor));
            });
    total_ += payload.size();
  }
  if (options.progress) options.progress(0, total_);
}

void Transfer::write(const Payload& payload, const Writer& output) {
  located([&] { return Location{.tensor = std::string(payload.name)}; }, [&] { write_checked(payload, output); });
}

void Transfer::write_checked(const Payload& payload, const Writer& output) {
  // The usual tensor is checked on its way out. Any other costs a pass of its own, once for each storage.
  const std::optional<std::uint32_t> expected = expected_crc32(payload);
  std::uint32_t crc = 0;
  const auto write_pieces = [&](ByteSpan bytes) {
    while (!bytes.empty()) {
      const ByteSpan piece = bytes.first(std::min(bytes.size(), transfer_piece));
      if (expected) crc = crc32(piece, crc);
      output(piece);
      advance(piece.size());
      bytes = bytes.subspan(piece.size());
    }
  };
  payload.tensor.stream(write_pieces, payload.dtype, options_.read);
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

void write_whole_file(const std::filesystem::path& path, const std::function<void(const Writer&)>& write) {
  OutputFile file(path);
  write(file.writer());
  file.commit();
}

}  // namespace brine::detail
