#pragma once

// Each function passes all the content to `output`, in pieces, and returns only if every checksum holds.
// It is for `output` to stop a bomb, by throwing.

#include <brine/format.hpp>
#include <brine/limits.hpp>

namespace brine::detail {

/// Any `Format` from gzip to lz4. Streams that follow each other are joined, except in zlib, which has no such
/// form: as in Python, what follows its stream is ignored.
void decompress(Format format, const Buffer& input, const Limits& limits, const Writer& output);

enum class DeflateFraming { raw, zlib, gzip };
void inflate_stream(DeflateFraming framing, ByteSpan input, const Writer& output);

/// bzip2, xz, lzma, zstd or lz4.
void decompress_with_libarchive(Format format, const Buffer& input, const Writer& output);

/// The largest dictionary that any part of an xz or lzma file asks its decoder to allocate.
[[nodiscard]] std::uint64_t largest_dictionary(Format format, ByteSpan input);

[[noreturn]] void fail_truncated_stream(std::string_view name);

}  // namespace brine::detail
