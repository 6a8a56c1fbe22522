#pragma once

#include "graph/block.hpp"
#include "graph/home.hpp"
#include "graph/nodes.hpp"

#include <brine/buffer.hpp>
#include <brine/native.hpp>
#include <brine/value.hpp>

#include <deque>
#include <vector>

namespace brine::detail {

/// All that a graph's handles point into. Nodes have no destructors, so freeing a graph never walks it.
struct Memory {
  // Not defaulted, which would have make_shared clear the first block.
  Memory() noexcept {}  // NOLINT(modernize-use-equals-default)

  [[nodiscard]] bool owns(const void* node) const noexcept;

  Buffer input;
  std::vector<Buffer> kept;  ///< Other bytes that nodes point into.
  std::vector<Block> blocks;
  std::vector<Global> globals;
  Cells all_globals;                    ///< Also those that a `Builder` made.
  SequenceNode calls;                   ///< `Document::calls`.
  std::uint32_t calls_before_root = 0;  ///< How many of them the pickle made first.
  Home home;
  alignas(8) std::byte first_block[1536];  ///< Enough for a small message.
};

struct Natives {
  Natives() = default;
  Natives(const Natives&) = delete;
  Natives& operator=(const Natives&) = delete;
  /// Parents go first: natives that hold their children by shared_ptr would otherwise be freed recursively.
  ~Natives() {
    while (!made.empty()) made.pop_back();
  }

  std::vector<std::shared_ptr<const Natives>> imported;
  std::deque<Native> made;
};

}  // namespace brine::detail
