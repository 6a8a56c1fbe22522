// Addresses, networks and interfaces, as the text that `str` gives.

#include "types/types.hpp"

#include <brine/internal/describe.hpp>

#include <fmt/core.h>

#include <tuple>

namespace brine::types {
namespace {

std::string ipv4_text(std::uint32_t address) {
  return fmt::format("{}.{}.{}.{}", address >> 24U, (address >> 16U) & 0xFFU, (address >> 8U) & 0xFFU, address & 0xFFU);
}

std::array<unsigned, 8> ipv6_groups(Value number) {
  const std::optional<BigInt> big = number.get_if<BigInt>();
  const std::uint64_t small = big ? 0 : number.as<std::uint64_t>();
  ByteSpan bytes = big ? big->bytes() : std::as_bytes(std::span(&small, 1));
  if (big && bytes.back() == std::byte{0}) bytes = bytes.first(bytes.size() - 1);
  if (big && (big->is_negative() || bytes.size() > 16)) detail::fail_wrong_type("an IPv6 address", number);
  std::array<unsigned, 8> groups{};
  for (std::size_t i = 0; i < bytes.size(); ++i)
    groups[7 - i / 2] |= std::to_integer<unsigned>(bytes[i]) << (i % 2 * 8);
  return groups;
}

/// RFC 5952: the first longest run of two or more zero groups becomes "::".
std::string ipv6_text(Value number) {
  const std::array<unsigned, 8> groups = ipv6_groups(number);
  std::size_t gap = groups.size();
  std::size_t gap_size = 1;
  for (std::size_t i = 0, zeros = 0; i < groups.size(); ++i) {
    zeros = groups[i] == 0 ? zeros + 1 : 0;
    if (zeros > gap_size) std::tie(gap, gap_size) = std::pair(i + 1 - zeros, zeros);
  }
  std::string text;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i == gap) text += "::";
    if (i >= gap && i < gap + gap_size) continue;
    text += fmt::format("{}{:x}", text.empty() || text.ends_with(':') ? "" : ":", groups[i]);
  }
  return text;
}

std::optional<Reading> read_address(Object address) {
  const bool is_text = address.args().size() == 1 && address.args()[0].kind() == Kind::str;
  return is_text ? std::optional(Reading{Role::text, address.args()[0]}) : std::nullopt;
}

/// An IPv4 address is saved as its number, and so is an IPv6 one before Python 3.9.
std::optional<Reading> build_address(Object address, Builder& builder) {
  if (address.args().size() != 1) return std::nullopt;
  const Value number = address.args()[0];
  if (address.type()->name() == "IPv4Address")
    return Reading{Role::text, builder.str(ipv4_text(number.as<std::uint32_t>()))};
  if (address.type()->name() == "IPv6Address") return Reading{Role::text, builder.str(ipv6_text(number))};
  return std::nullopt;
}

std::string address_repr(Value address, Conversion& conversion, bool /*abridged*/) {
  return fmt::format("{}('{}')", address.as<Object>().type()->name(), conversion.read<std::string>(address));
}

}  // namespace

void add_ipaddress(Registry& types) {
  types.add_type(
      {.spellings = {{"ipaddress", "IPv4Address IPv4Interface IPv4Network IPv6Address IPv6Interface IPv6Network"}},
       .role = Role::text,
       .read = read_address,
       .build = build_address,
       .repr = address_repr});
}

}  // namespace brine::types
