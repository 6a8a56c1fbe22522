// MessagePack has no signature, so a file is recognized by walking its values (https://msgpack.org).

#include <algorithm>
#include <array>

#include "io/signatures.hpp"

namespace brine::detail {
namespace {

/// What follows a first byte from 0xC0 on.
struct PackedType {
  unsigned count_size;  // bytes of a count, the most significant first
  unsigned fixed_size;  // bytes that follow in any case
  unsigned values;      // for each of the count; if none, it counts bytes
};

constexpr std::array<PackedType, 32> packed_types{{
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},              // nil, unused, false, true
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                         // bin
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                         // ext
    {0, 4, 0}, {0, 8, 0},                                    // float
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},              // uint
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},              // int
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0},  // fixext
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                         // str
    {2, 0, 1}, {4, 0, 1}, {2, 0, 2}, {4, 0, 2},              // array, map
}};

struct PackedValue {
  std::uint64_t size;  // without the values inside it
  std::uint64_t values;
};

std::optional<PackedValue> packed_value_at(ByteSpan bytes) {
  const auto first = std::to_integer<std::uint64_t>(bytes[0]);
  if (first < 0x80 || first >= 0xE0) return PackedValue{1, 0};
  if (first < 0x90) return PackedValue{1, 2 * (first - 0x80)};
  if (first < 0xA0) return PackedValue{1, first - 0x90};
  if (first < 0xC0) return PackedValue{1 + first - 0xA0, 0};
  const PackedType type = packed_types[first - 0xC0];
  if (first == 0xC1 || bytes.size() <= type.count_size) return {};
  std::uint64_t count = 0;
  for (const std::byte digit : bytes.subspan(1, type.count_size))
    count = count << 8U | std::to_integer<unsigned>(digit);
  return PackedValue{1 + type.count_size + type.fixed_size + (type.values == 0 ? count : 0), count * type.values};
}

}  // namespace

bool is_message_pack(const Source& source) {
  constexpr std::size_t enough_values = 2000;
  constexpr std::uint64_t longest_start = 5;
  std::uint64_t position = 0;
  std::uint64_t pending = 0;
  for (std::size_t seen = 0; seen < enough_values; ++seen) {
    if (position == source.size()) return seen > 0 && pending == 0;
    const auto value =
        packed_value_at(source.read(position, std::min(longest_start, source.size() - position)).bytes());
    // Nearly any byte is a value, so those at the top must be maps or arrays with something in them.
    if (!value || (pending == 0 && value->values == 0)) return false;
    pending = pending + value->values - (pending > 0 ? 1 : 0);
    if (value->size + pending > source.size() - position) return false;
    position += value->size;
  }
  return true;
}

}  // namespace brine::detail
