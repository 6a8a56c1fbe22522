#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>

#if BRINE_WITH_LIBDEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif

namespace brine::detail {

std::uint32_t crc32(ByteSpan bytes, std::uint32_t so_far) noexcept {
  if (bytes.empty()) return so_far;  // both libraries take a null pointer as a request to start over
#if BRINE_WITH_LIBDEFLATE
  return libdeflate_crc32(so_far, bytes.data(), bytes.size());
#else
  return static_cast<std::uint32_t>(crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
#endif
}

void check_crc32(std::uint32_t computed, std::uint32_t recorded) {
  if (computed == recorded) return;
  fail(ErrorCode::checksum, "the data is damaged: its CRC-32 is {:08x}, but the archive records {:08x}", computed,
       recorded);
}

}  // namespace brine::detail
