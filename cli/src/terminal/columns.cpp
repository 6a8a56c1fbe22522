#include "terminal/columns.hpp"

#include <algorithm>
#include <utility>

namespace brine::cli {
namespace {

constexpr std::size_t widest_column = 72;  // a longer cell pushes its own row out of line, and no other

std::size_t width_of(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; });
}

}  // namespace

Columns::Columns(std::vector<std::string> titles, std::string alignments)
    : alignments_(std::move(alignments)), widths_(titles.size()) {
  add(std::move(titles));
}

void Columns::add(std::vector<std::string> cells, std::string remark, Style style) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    widths_[i] = std::max(widths_[i], std::min(width_of(cells[i]), widest_column));
  }
  rows_.push_back({std::move(cells), std::move(remark), style});
}

void Columns::print(Screen& screen) const {
  for (const Row& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      if (i > 0) line += "  ";
      line += alignments_[i] == '<' ? fmt::format("{:<{}}", cell, widths_[i]) : fmt::format("{:>{}}", cell, widths_[i]);
    }
    if (row.remark.empty()) {
      line.erase(line.find_last_not_of(' ') + 1);
    } else {
      line += "  " + screen.styled(row.style, row.remark);
    }
    screen.print("{}\n", &row == &rows_.front() ? screen.styled(Style::bold, line) : line);
  }
}

}  // namespace brine::cli
