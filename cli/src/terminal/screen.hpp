#pragma once

#include <cli/run.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terminal/tally.hpp"

namespace brine::cli {

enum class Style { bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// A console with buffered output. Only `note` escapes its text: the others take what is safe already.
class Screen {
 public:
  explicit Screen(const Console& console) noexcept : console_(console) {}

  [[nodiscard]] const Console& console() const noexcept { return console_; }

  /// Holds all that is written to the `output` limit. For an input that grows, it may be called again.
  void limit_output(const Limits& fixed) noexcept { output_.set_limit(fixed.output); }

  void write(std::string_view text);
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    write(fmt::format(format, std::forward<Args>(args)...));
  }
  [[nodiscard]] Writer writer() {
    return [this](ByteSpan bytes) { write(chars_of(bytes)); };
  }
  void flush();

  /// `text`, in colour if the output is a terminal.
  [[nodiscard]] std::string styled(Style style, std::string_view text) const;

  /// One line on standard error.
  void note(std::string_view text);
  /// As `note`, but after the output, and once however often it is made. A command that fails says only why.
  void note_later(const std::string& text);
  void note_later(std::span<const std::string> texts);
  /// Flushes, and prints the notes that have waited.
  void finish();

 private:
  const Console& console_;
  std::string pending_;
  std::vector<std::string> notes_;
  std::uint64_t notes_left_out_ = 0;
  Tally output_{"output", Limits::none};
};

/// An error as a remark beside a name: short, and safe for a terminal.
[[nodiscard]] std::string reason_text(const Error& reason);
/// "812 B", "1.5 MiB".
[[nodiscard]] std::string size_text(std::uint64_t bytes);
/// "50,000".
[[nodiscard]] std::string digits_text(std::uint64_t count);
/// "1 tensor", "50,000 tensors".
[[nodiscard]] std::string count_text(std::uint64_t count, std::string_view noun);

}  // namespace brine::cli
