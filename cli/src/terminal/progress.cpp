#include "terminal/progress.hpp"

#include <utility>

#include "terminal/screen.hpp"

namespace brine::cli {

ProgressLine::~ProgressLine() {
  try {
    if (percent_ >= 0) draw("");
  } catch (...) {  // NOLINT(bugprone-empty-catch): a line that stays does no harm
  }
}

void ProgressLine::show(std::uint64_t done, std::uint64_t total) {
  if (moves_on(done, total)) draw_bar(size_text(done), size_text(total));
}

void ProgressLine::show_count(std::uint64_t done, std::uint64_t total, std::string_view noun) {
  if (moves_on(done, total)) draw_bar(digits_text(done), count_text(total, noun));
}

bool ProgressLine::moves_on(std::uint64_t done, std::uint64_t total) {
  if (!console_.progress || total == 0) return false;
  const int percent = static_cast<int>(100 * static_cast<double>(done) / static_cast<double>(total));
  return std::exchange(percent_, percent) != percent;
}

void ProgressLine::draw_bar(std::string_view done, std::string_view total) {
  draw(fmt::format("[{:<25}] {:>3}%  {} of {}", std::string(percent_ / 4, '#'), percent_, done, total));
}

void ProgressLine::draw(std::string_view text) { console_.err(bytes_of(fmt::format("\r{:<70}\r", text))); }

}  // namespace brine::cli
