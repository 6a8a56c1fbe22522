#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "terminal/screen.hpp"

namespace brine::cli {

/// Rows of text in aligned columns, under a heading. The text must be safe for a terminal already.
class Columns {
 public:
  /// `alignments` has a '<' or a '>' for each title.
  Columns(const std::vector<std::string>& titles, std::string alignments);

  /// The remark follows the last column, and stands out.
  void add(const std::vector<std::string>& cells, std::string_view remark = {}, Style style = Style::yellow);
  void print(Screen& screen) const;

 private:
  struct Cell {
    std::uint32_t size;
    std::uint32_t width;
  };
  struct Row {
    std::uint32_t cells;
    std::uint32_t remark_size;
    Style style;
  };

  std::string alignments_;
  std::vector<std::size_t> widths_;
  std::string text_;  // of all cells and remarks, back to back
  std::deque<Cell> cells_;
  std::deque<Row> rows_;
};

}  // namespace brine::cli
