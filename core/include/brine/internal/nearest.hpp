#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace brine::detail {

/// Finds the name that a mistyped one most likely means. Its work is bounded, however many names it is shown.
class NearestName {
 public:
  /// It borrows `wanted`.
  explicit NearestName(std::string_view wanted) noexcept
      : wanted_(wanted), too_far_(std::min<std::size_t>(wanted.size() / 3, 4) + 1) {}

  void consider(std::string_view name) {
    const std::size_t cells = (name.size() + 1) * (wanted_.size() + 1);
    const std::size_t least = std::max(name.size(), wanted_.size()) - std::min(name.size(), wanted_.size());
    if (least >= too_far_ || cells > cells_left_) return;
    cells_left_ -= cells;
    if (const std::size_t edits = edits_to(name); edits < too_far_) {
      too_far_ = edits;
      best_ = name;
    }
  }

  /// The first of the nearest names, if any is near.
  [[nodiscard]] const std::optional<std::string>& best() const noexcept { return best_; }

 private:
  static char lower(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }

  /// Insertions, deletions, replacements and swaps of neighbours. Case is free.
  [[nodiscard]] std::size_t edits_to(std::string_view name) const {
    const std::size_t width = name.size() + 1;
    std::vector<std::size_t> rows(3 * width);
    const auto cell = [&](std::size_t i, std::size_t j) -> std::size_t& { return rows[i % 3 * width + j]; };
    const auto same = [&](std::size_t i, std::size_t j) { return lower(wanted_[i - 1]) == lower(name[j - 1]); };
    for (std::size_t j = 0; j < width; ++j) cell(0, j) = j;
    for (std::size_t i = 1; i <= wanted_.size(); ++i) {
      cell(i, 0) = i;
      for (std::size_t j = 1; j < width; ++j) {
        std::size_t edits =
            std::min({cell(i - 1, j) + 1, cell(i, j - 1) + 1, cell(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
        if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) edits = std::min(edits, cell(i - 2, j - 2) + 1);
        cell(i, j) = edits;
      }
    }
    return cell(wanted_.size(), name.size());
  }

  std::string_view wanted_;
  std::size_t too_far_;
  std::size_t cells_left_ = std::size_t{1} << 23U;
  std::optional<std::string> best_;
};

}  // namespace brine::detail
