#pragma once

// The constants of the zip format (PKWARE's APPNOTE.TXT) that reading and writing share.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace brine::detail::zip {

struct Record {
  std::string_view signature;
  std::size_t size;  ///< Of the fixed part, signature included.
};

inline constexpr Record local_header{"PK\3\4", 30};
inline constexpr Record descriptor{"PK\7\10", 16};
inline constexpr Record central_header{"PK\1\2", 46};
inline constexpr Record end64{"PK\6\6", 56};
inline constexpr Record end64_locator{"PK\6\7", 20};
inline constexpr Record end{"PK\5\6", 22};

/// A field that holds its largest value says that the real one is in a zip64 record.
inline constexpr std::uint32_t see_zip64 = UINT32_MAX;
inline constexpr std::uint16_t zip64_extra_id = 1;

inline constexpr std::uint16_t flag_encrypted = 0x1;
inline constexpr std::uint16_t flag_descriptor = 0x8;
inline constexpr std::uint16_t flag_utf8 = 0x800;

enum Method : std::uint16_t { stored = 0, deflate = 8, deflate64 = 9, bzip2 = 12, lzma = 14, zstd = 93, xz = 95 };

}  // namespace brine::detail::zip
