#pragma once

#include <brine/buffer.hpp>

#include <cstdint>

namespace brine::detail {

/// The CRC-32 of zip and gzip. To continue over several pieces, pass each result as the next `so_far`.
[[nodiscard]] std::uint32_t crc32(ByteSpan bytes, std::uint32_t so_far = 0) noexcept;

/// Throws `ErrorCode::checksum` if the two differ.
void check_crc32(std::uint32_t computed, std::uint32_t recorded);

}  // namespace brine::detail
