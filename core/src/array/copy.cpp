#include <brine/internal/fail.hpp>
#include <brine/internal/strided.hpp>
#include <brine/internal/threads.hpp>

#include <algorithm>

#include "array/range_copier.hpp"
#include "array/vector_unit.hpp"

namespace brine::detail {
namespace {

/// Less than this is copied sooner than a thread starts.
constexpr std::size_t least_bytes_per_thread = std::size_t{1} << 20;
/// An output of this size would leave the cache before the caller reads it.
constexpr std::size_t least_bytes_to_stream = std::size_t{16} << 20;

std::size_t thread_count(unsigned allowed, std::size_t bytes) {
  const std::size_t useful = bytes / least_bytes_per_thread;
  return useful < 2 ? 1 : std::min(threads_allowed(allowed), useful);
}

/// How many elements `output` asks for.
std::uint64_t requested_count(std::uint64_t total, std::uint64_t first, DType target, std::size_t bytes) {
  if (first > total) fail(ErrorCode::invalid_argument, "there is no element {} among {}", first, total);
  const std::uint64_t count =
      std::min<std::uint64_t>(total - first, bytes / item_size(target) * elements_per_byte(target));
  if (brine::size_bytes(target, count) != bytes) {
    fail(ErrorCode::invalid_argument, "a buffer of {} bytes cannot be filled from {} elements of {}", bytes,
         total - first, name_of(target));
  }
  return count;
}

void copy_packed(RangeCopier& copier, std::uint64_t first, std::uint64_t count, std::size_t sharing,
                 std::byte* output) {
  std::byte unpacked[4096];
  for (std::uint64_t done = 0; done < count; done += sizeof unpacked) {
    const std::size_t batch = std::min<std::uint64_t>(sizeof unpacked, count - done);
    copier.copy(first + done, batch, unpacked);
    for (std::size_t i = 0; i < batch; i += sharing) {
      std::byte packed{};
      for (std::size_t k = 0; k < std::min(sharing, batch - i); ++k) packed |= unpacked[i + k] << (k * 8 / sharing);
      *output++ = packed;
    }
  }
}

}  // namespace

void copy_elements(const Strided& source, DType target, std::span<std::byte> output, const CopyOptions& options) {
  const Layout& layout = source.layout;
  check_fits(layout, source.bytes.size());
  StepChain convert(source, target, options.portable);
  const std::uint64_t count = requested_count(element_count(layout.shape), options.first, target, output.size());
  if (count == 0) return;

  if (const std::size_t sharing = elements_per_byte(target); sharing > 1) {
    RangeCopier copier(source, convert, options.portable);
    return copy_packed(copier, options.first, count, sharing, output.data());
  }
  if (output.size() >= least_bytes_to_stream && !options.portable) convert.stream_output();
  const std::size_t threads = thread_count(options.threads, output.size());
  const auto copy_share = [&](std::size_t thread) {
    const std::uint64_t begin = count / threads * thread;
    const std::uint64_t end = thread + 1 == threads ? count : begin + count / threads;
    RangeCopier(source, convert, options.portable)
        .copy(options.first + begin, end - begin, output.data() + begin * convert.output_size());
    finish_streaming();
  };
  if (threads == 1) return copy_share(0);
  run_side_by_side(threads, copy_share);
}

void convert_elements(ByteSpan input, DType from, std::span<std::byte> output, DType to) {
  const std::size_t count = input.size() / item_size(from) * elements_per_byte(from);
  const std::int64_t shape[] = {static_cast<std::int64_t>(count)};
  const std::int64_t strides[] = {1};
  const Strided source{input, {from, shape, strides}};
  if (elements_per_byte(from) > 1 || count == 0) return copy_elements(source, to, output);
  // Callers convert single numbers too, so this path allocates nothing.
  const StepChain convert(source, to, false);
  const std::uint64_t wanted = requested_count(count, 0, to, output.size());
  if (wanted > 0) convert(input.data(), output.data(), wanted);
}

}  // namespace brine::detail
