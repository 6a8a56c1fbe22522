#include "decode/hints.hpp"

#include <brine/internal/load.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace brine::detail {
namespace {

struct Signature {
  std::string_view start;
  std::string_view name;
};

constexpr Signature compressions[] = {
    {"\x1F\x8B", "gzip"},        {"\x78\x01", "zlib"},  {"\x78\x5E", "zlib"},  {"\x78\x9C", "zlib"},
    {"\x78\xDA", "zlib"},        {"BZh", "bzip2"},      {"\xFD\x37zXZ", "xz"}, {"\x28\xB5\x2F\xFD", "zstd"},
    {"\x04\x22\x4D\x18", "lz4"}, {"PK\x03\x04", "zip"},
};

/// PROTO 2 to 5, in base64.
constexpr std::string_view encoded_starts[] = {"gAJ", "gAN", "gAS", "gAW", "gAR", "gAV"};

/// Whether all of the first few KiB are opcodes, or a whole pickle.
bool starts_like_pickle(ByteSpan input) {
  constexpr std::size_t most = 4096;
  constexpr std::size_t fewest_opcodes = 3;
  std::size_t count = 0;
  try {
    disassemble(input.first(std::min(input.size(), most)), [&](const Instruction&) { ++count; });
  } catch (const Error& error) {
    if (error.code() != ErrorCode::truncated || input.size() <= most) return false;
  }
  return count >= fewest_opcodes || (count > 0 && input.size() > most);
}

std::string hint_for(ByteSpan input) {
  const std::string_view text = chars_of(input);
  for (const auto& [start, name] : compressions) {
    if (text.starts_with(start))
      return fmt::format("the input is {} data: decompress it first, as load_file does", name);
  }
  if (std::ranges::any_of(encoded_starts, [&](std::string_view start) { return text.starts_with(start); })) {
    return "the input looks like a pickle in base64: decode it first";
  }
  const std::optional<std::size_t> start = find_pickle_start(input);
  return start ? fmt::format("a pickle starts after a prefix of {0} bytes: skip that (--skip {0})", *start) : "";
}

}  // namespace

std::optional<std::size_t> find_pickle_start(ByteSpan input) {
  constexpr std::size_t longest_prefix = 256;
  const std::string_view text = chars_of(input);
  const auto declares_protocol = [&](std::size_t at) {
    return at + 1 < text.size() && text[at] == '\x80' && text[at + 1] >= 2 && text[at + 1] <= 5;
  };
  if (declares_protocol(0)) return std::nullopt;
  for (std::size_t at = 1; at < std::min(text.size(), longest_prefix); ++at) {
    // Protocols 0 and 1 have no mark of their own, so they are looked for only after a big-endian length.
    const bool follows_length = at == 4 && text[0] == '\0';
    if ((declares_protocol(at) || follows_length) && starts_like_pickle(input.subspan(at))) return at;
  }
  return std::nullopt;
}

Error with_hint(const Error& error, ByteSpan input) {
  const bool is_unreadable = error.code() == ErrorCode::malformed || error.code() == ErrorCode::truncated;
  const std::string hint = is_unreadable ? hint_for(input) : "";
  return hint.empty() ? error : Error(error.code(), error.message() + "; " + hint, error.location());
}

}  // namespace brine::detail
