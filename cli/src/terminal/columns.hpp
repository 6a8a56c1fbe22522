#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "terminal/screen.hpp"

namespace brine::cli {

/// Rows of text in aligned columns, under a heading. The text must be safe for a terminal already.
class Columns {
 public:
  /// `alignments` has a '<' or a '>' for each title.
  Columns(std::vector<std::string> titles, std::string alignments);

  /// The remark follows the last column, and stands out.
  void add(std::vector<std::string> cells, std::string remark = {}, Style style = Style::yellow);
  void print(Screen& screen) const;

 private:
  struct Row {
    std::vector<std::string> cells;
    std::string remark;
    Style style;
  };

  std::string alignments_;
  std::vector<std::size_t> widths_;
  std::vector<Row> rows_;
};

}  // namespace brine::cli
