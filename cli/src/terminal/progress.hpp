#pragma once

#include <cli/run.hpp>

#include <cstdint>
#include <functional>
#include <string_view>

namespace brine::cli {

/// One line on a terminal, redrawn in place and wiped at the end of its scope.
class ProgressLine {
 public:
  explicit ProgressLine(const Console& console) noexcept : console_(console) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::uint64_t done, std::uint64_t total);
  /// For what is counted in other things than bytes.
  void show_count(std::uint64_t done, std::uint64_t total, std::string_view noun);
  [[nodiscard]] std::function<void(std::uint64_t, std::uint64_t)> callback() {
    return [this](std::uint64_t done, std::uint64_t total) { show(done, total); };
  }

 private:
  [[nodiscard]] bool moves_on(std::uint64_t done, std::uint64_t total);
  void draw_bar(std::string_view done, std::string_view total);
  void draw(std::string_view text);

  const Console& console_;
  int percent_ = -1;
};

}  // namespace brine::cli
