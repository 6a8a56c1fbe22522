#pragma once

// Each target takes any bytes. It returns if brine behaved, and aborts if it did not.

#include <brine/buffer.hpp>

#include <array>
#include <string_view>

namespace brine::fuzz {

void decode(ByteSpan input);
void views(ByteSpan input);
void round_trip(ByteSpan input);
void containers(ByteSpan input);
void folders(ByteSpan input);
void reports(ByteSpan input);
void c_abi(ByteSpan input);
void read_tables(ByteSpan input);

struct Target {
  std::string_view name;
  void (*run)(ByteSpan input);
};

inline constexpr std::array targets{
    Target{"decode", decode},         Target{"views", views},     Target{"round_trip", round_trip},
    Target{"containers", containers}, Target{"folders", folders}, Target{"c_abi", c_abi},
    Target{"tables", read_tables},    Target{"reports", reports},
};

/// `containers` reads a zip with a member of this name as a folder, and opens that member.
inline constexpr std::string_view folder_index = "index";

}  // namespace brine::fuzz
