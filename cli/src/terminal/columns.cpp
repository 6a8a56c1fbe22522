#include "terminal/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brine::cli {
namespace {

constexpr std::size_t widest_column = 72;  // a longer cell pushes its own row out of line, and no other

/// Up to `widest_column`. fmt knows which characters are wide, and tells by how much it pads them.
std::size_t width_of(std::string_view utf8) {
  unsigned char bits = 0;
  for (const char byte : utf8) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return std::min(utf8.size(), widest_column);
  return widest_column - (fmt::formatted_size("{:<{}}", utf8, widest_column) - utf8.size());
}

}  // namespace

Columns::Columns(const std::vector<std::string>& titles, std::string alignments)
    : alignments_(std::move(alignments)), widths_(titles.size()) {
  add(titles);
}

void Columns::add(const std::vector<std::string>& cells, std::string_view remark, Style style) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t width = width_of(cells[i]);
    widths_[i] = std::max(widths_[i], width);
    text_ += cells[i];
    cells_.push_back({static_cast<std::uint32_t>(cells[i].size()), static_cast<std::uint32_t>(width)});
  }
  text_ += remark;
  rows_.push_back({static_cast<std::uint32_t>(cells.size()), static_cast<std::uint32_t>(remark.size()), style});
}

void Columns::print(Screen& screen) const {
  std::string_view rest = text_;
  const auto take = [&](std::size_t size) { return std::exchange(rest, rest.substr(size)).substr(0, size); };
  auto cell = cells_.begin();
  std::string line;
  for (const Row& row : rows_) {
    line.clear();
    std::size_t gap = 0;  // owed to the line, and written only if text follows
    for (std::size_t i = 0; i < row.cells; ++i, ++cell) {
      const std::size_t padding = widths_[i] - cell->width;
      const bool pads_first = alignments_[i] == '>';
      if (pads_first) gap += padding;
      if (cell->size > 0) line.append(std::exchange(gap, 0), ' ').append(take(cell->size));
      gap += pads_first ? 2 : padding + 2;
    }
    if (row.remark_size > 0) line.append(gap, ' ').append(screen.styled(row.style, take(row.remark_size)));
    if (&row == &rows_.front()) line = screen.styled(Style::bold, line);
    screen.write(line += '\n');
  }
}

}  // namespace brine::cli
