#include "io/signatures.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/unwrap.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/zip_records.hpp"

namespace brine::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t tar_block = 512;
static_assert(head_size == tar_block);

struct Magic {
  std::string_view start;
  Format format;
};

constexpr std::array magics{
    Magic{zip::local_header.signature, Format::zip},
    Magic{zip::end.signature, Format::zip},  // with no members
    Magic{"\x1F\x8B", Format::gzip},
    Magic{old_joblib_magic, Format::zlib},
    Magic{"\3757zXZ\0"sv, Format::xz},
    Magic{"\x5D\0"sv, Format::lzma},  // the usual properties, and the low byte of a dictionary size
    Magic{"\x28\xB5\x2F\xFD", Format::zstd},
    Magic{"\x04\x22\x4D\x18", Format::lz4},
    Magic{"\x02\x21\x4C\x18", Format::lz4},  // its legacy frame
};

unsigned byte_at(std::string_view head, std::size_t at) noexcept { return static_cast<unsigned char>(head[at]); }

bool has_bzip2_header(std::string_view head) {
  if (head.size() < 10 || !head.starts_with("BZh") || head[3] < '1' || head[3] > '9') return false;
  return head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17rE8P\x90";  // a block, or the end
}

bool has_zlib_header(std::string_view head) {
  if (head.size() < 2) return false;
  const unsigned method = byte_at(head, 0);
  const unsigned flags = byte_at(head, 1);
  const bool is_valid = (method & 0x8FU) == 8 && (flags & 0x20U) == 0 && (method << 8U | flags) % 31 == 0;
  // Two of the smaller windows spell MARK and BINUNICODE, and "(S" starts many a Python 2 pickle.
  return is_valid && method != '(' && method != 'X';
}

bool has_tar_header(std::string_view head) {
  constexpr std::size_t checksum_at = 148;
  constexpr std::size_t checksum_size = 8;
  if (head.size() < tar_block || head.substr(257, 5) != "ustar") return false;
  unsigned sum = 0;
  for (std::size_t at = 0; at < tar_block; ++at) sum += at - checksum_at < checksum_size ? ' ' : byte_at(head, at);

  std::string_view digits = head.substr(checksum_at, checksum_size);
  digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
  unsigned recorded = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), recorded, 8);
  return recorded == sum;
}

/// The length of a JSON header, then its start.
bool has_safetensors_header(std::string_view head) {
  constexpr std::string_view space = " \t\r\n";
  if (head.size() < 10 || load_little<std::uint64_t>(head.data()) > UINT32_MAX) return false;
  const std::size_t brace = head.find_first_not_of(space, 8);
  if (brace == std::string_view::npos) return head.size() >= head_size;
  const std::size_t next = head.find_first_not_of(space, brace + 1);
  return head[brace] == '{' && (next == std::string_view::npos || head[next] == '"' || head[next] == '}');
}

bool is_skippable_frame(std::string_view start) {
  return start.size() >= 8 && (byte_at(start, 0) & 0xF0U) == 0x50 && start.substr(1, 3) == "*M\x18";
}

/// A legacy stream opens with a pickle of PyTorch's magic number, in any protocol.
bool has_legacy_magic(std::string_view head) {
  constexpr std::string_view frame = "\x95\x0D\0\0\0\0\0\0\0"sv;
  if (!declares_protocol(head)) return head.starts_with("L119547037146038801333356L\n.");
  head.remove_prefix(2);
  if (head.starts_with(frame)) head.remove_prefix(frame.size());
  return head.starts_with("\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.");
}

bool is_shard_index(const Source& source, std::string_view head) {
  constexpr std::uint64_t search_size = 4U << 20U;  // the map follows at most some metadata
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || head[first] != '{') return false;
  const Buffer start = source.read(0, std::min(source.size(), search_size));
  return chars_of(start.bytes()).find("\"weight_map\"") != std::string_view::npos;
}

/// zstd and lz4 have the same skippable frames, so the first other frame tells them apart.
Format format_after_skippable_frames(const Source& source) {
  constexpr int most_frames = 1000;
  constexpr std::uint64_t header_size = 8;
  std::uint64_t position = 0;
  for (int frames = 0; frames < most_frames && position + header_size <= source.size(); ++frames) {
    const Buffer header = source.read(position, header_size);
    if (!is_skippable_frame(chars_of(header.bytes()))) {
      return match_signature(chars_of(header.bytes())) == Format::lz4 ? Format::lz4 : Format::zstd;
    }
    position += header_size + load_little<std::uint32_t>(header.data() + 4);
  }
  return Format::zstd;
}

/// Whether the file is one pickle from its first byte to its last.
bool is_exactly_a_pickle(const Source& source, std::string_view head, const Limits& limits) {
  // "P" is PERSID, whose line must be ASCII. This spares nearly every zip a further read.
  if (head.starts_with('P') && !is_ascii(head.substr(0, head.find('\n')))) return false;
  if (chars_of(source.read(source.size() - 1, 1).bytes()) != ".") return false;
  const PickleExtent pickle = measure_pickle(source, limits);
  return pickle.is_whole && pickle.bytes.size() == source.size();
}

}  // namespace

Buffer read_head(const Source& source) { return source.read(0, std::min<std::uint64_t>(source.size(), head_size)); }

bool declares_protocol(std::string_view head) noexcept {
  return head.size() >= 2 && byte_at(head, 0) == 0x80 && byte_at(head, 1) <= 5;
}

std::optional<Format> match_signature(std::string_view head) {
  if (has_legacy_magic(head)) return Format::pytorch_legacy;
  // These two come early, since their first bytes can be anything.
  if (has_tar_header(head)) return Format::tar;
  if (has_safetensors_header(head)) return Format::safetensors;
  for (const Magic& magic : magics) {
    if (head.starts_with(magic.start)) return magic.format;
  }
  if (is_skippable_frame(head)) return Format::zstd;
  if (has_bzip2_header(head)) return Format::bzip2;
  if (has_zlib_header(head)) return Format::zlib;
  if (is_npy(bytes_of(head))) return Format::npy;
  return {};
}

std::optional<Format> find_signature(const Source& source, std::string_view head, const Limits& limits) {
  const std::optional<Format> format = match_signature(head);
  if (!format) return is_shard_index(source, head) ? std::optional(Format::shards) : std::nullopt;
  if (format == Format::pytorch_legacy || format == Format::npy) return format;
  if (is_exactly_a_pickle(source, head, limits)) return {};
  return format == Format::zstd ? format_after_skippable_frames(source) : *format;
}

bool is_probably_a_pickle(const Source& source, std::string_view head, const Limits& limits) {
  try {
    return declares_protocol(head) || measure_pickle(source, limits).is_whole;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::over_limit) throw;
    return true;  // nothing else starts with so many valid opcodes
  }
}

}  // namespace brine::detail
