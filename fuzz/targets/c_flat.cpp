// The flat form of a graph, which Go reads.

#include <cstring>

#include "targets/c_calls.hpp"

namespace brine::fuzz {
namespace {

/// Go and Rust follow the offsets of a flat graph without checking them.
void check_flat(ByteSpan flat) {
  const auto cell_at = [&](std::uint64_t offset) {
    brine_cell cell{};
    std::memcpy(&cell, &flat[offset], sizeof cell);
    return cell;
  };
  std::vector<brine_cell> cells{cell_at(0)};
  for (std::size_t next = 0; next < std::min<std::size_t>(cells.size(), 256); ++next) {
    const brine_cell cell = cells[next];
    if (cell.kind <= BRINE_KIND_INTEGER || cell.kind == BRINE_KIND_FLOATING) continue;
    const bool is_bytes =
        cell.kind == BRINE_KIND_BIG_INTEGER || (cell.kind >= BRINE_KIND_STR && cell.kind <= BRINE_KIND_BYTEARRAY);
    const std::size_t unit = is_bytes ? 1 : sizeof cell;
    require(cell.data <= flat.size() && cell.size <= (flat.size() - cell.data) / unit, "a cell points inside");
    for (std::size_t i = 0; !is_bytes && i < std::min<std::uint64_t>(cell.size, 16); ++i) {
      cells.push_back(cell_at(cell.data + i * unit));
    }
  }
}

}  // namespace

void flatten_in_c(ByteSpan input, brine_value root, std::size_t choice) {
  const auto loading = limited<brine_load_options>();
  auto options = limited<brine_flatten_options>();
  options.no_views = choice % 5 == 0;
  options.views = std::min<std::int64_t>(static_cast<std::int64_t>(choice / 5 % 4), BRINE_VIEWS_READINGS);
  std::vector<std::uint64_t> room(choice % 200);
  brine_flat flat{};
  CDocument kept;
  const auto flatten = [&](auto function, auto... more) {
    return call(function, input.data(), input.size(), &loading, &options, room.data(), room.size() * 8, &flat, more...);
  };
  const bool is_flat = choice % 7 == 0   ? flatten(brine_load_flat)
                       : choice % 7 == 1 ? flatten(brine_load_flat_deferring, &kept.pointer)
                                         : call(brine_flatten, root, &options, room.data(), room.size() * 8, &flat);
  if (!is_flat) return;
  check_flat({static_cast<const std::byte*>(flat.overflow.data ? flat.overflow.data : room.data()), flat.size});
  brine_buffer_free(&flat.overflow);
}

}  // namespace brine::fuzz
