#include "io/compression.hpp"

#include <brine/detail/budget.hpp>
#include <brine/internal/fail.hpp>

namespace brine::detail {

void decompress(Format format, const Buffer& input, const Limits& limits, const Writer& output) {
  if (format == Format::gzip || format == Format::zlib) {
    inflate_stream(format == Format::gzip ? DeflateFraming::gzip : DeflateFraming::zlib, input.bytes(), output);
    return;
  }
  // libarchive sets liblzma no limit. The other formats bound their own windows.
  if (format == Format::xz || format == Format::lzma) {
    check_limit(&Limits::memory, limits, largest_dictionary(format, input.bytes()));
  }
  decompress_with_libarchive(format, input, output);
}

void fail_truncated_stream(std::string_view name) { fail(ErrorCode::truncated, "the {} data is truncated", name); }

}  // namespace brine::detail
