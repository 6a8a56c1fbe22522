#include "terminal/screen.hpp"

#include <brine/text.hpp>

#include <algorithm>
#include <utility>

namespace brine::cli {
namespace {

constexpr std::size_t most_pending_bytes = 64U << 10U;
constexpr std::size_t most_notes = 200;

/// The library advises an option as "--flag (Cpp::name)", for both its users. Here the flag is enough.
/// Advice that only a program can follow is cut.
std::string without_cpp_names(std::string text) {
  for (const std::string_view advice : {"; register it with Registry::add_extension", ", as load_file does",
                                        "; read its mask and its unmasked data separately"}) {
    if (const std::size_t start = text.find(advice); start != std::string::npos) text.erase(start, advice.size());
  }
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
  for (std::size_t open = text.find(" (", text.find("--")); open != std::string::npos;
       open = text.find(" (", open + 1)) {
    const std::size_t close = text.find_first_not_of(letters, open + 2);
    const std::string_view name = std::string_view(text).substr(open + 2, close - open - 2);
    if (close != std::string::npos && text[close] == ')' && name.find("::") != std::string_view::npos) {
      text.erase(open, close + 1 - open);
    }
  }
  return text;
}

}  // namespace

void Screen::write(std::string_view text) {
  output_.spend(text.size());
  pending_ += text;
  if (pending_.size() >= most_pending_bytes) flush();
}

void Screen::flush() {
  if (!pending_.empty()) console_.out(bytes_of(std::exchange(pending_, {})));
}

std::string Screen::styled(Style style, std::string_view text) const {
  return console_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text) : std::string(text);
}

void Screen::note(std::string_view text) {
  flush();
  console_.err(bytes_of("brine: " + printable(without_cpp_names(std::string(text))) + '\n'));
}

void Screen::note_later(const std::string& text) {
  if (std::ranges::count(notes_, text) > 0) return;
  if (notes_.size() < most_notes) {
    notes_.push_back(text);
  } else {
    ++notes_left_out_;
  }
}

void Screen::note_later(std::span<const std::string> texts) {
  for (const std::string& text : texts) note_later(text);
}

void Screen::finish() {
  flush();
  for (const std::string& text : std::exchange(notes_, {})) note(text);
  if (notes_left_out_ > 0) note("and " + count_text(std::exchange(notes_left_out_, 0), "more note"));
}

std::string reason_text(const Error& reason) { return printable(without_cpp_names(reason.message().substr(0, 200))); }

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  double amount = static_cast<double>(bytes) / 1024;
  std::string_view prefixes = "KMGTPE";
  while (amount >= 1023.95) {  // which would round to 1024.0
    amount /= 1024;
    prefixes.remove_prefix(1);
  }
  return fmt::format("{:.1f} {}iB", amount, prefixes.front());
}

std::string digits_text(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string count_text(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", digits_text(count), noun, count == 1 ? "" : "s");
}

}  // namespace brine::cli
