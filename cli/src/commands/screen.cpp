#include "commands/screen.hpp"

#include <brine/text.hpp>

#include <utility>

namespace brine::cli {
namespace {

constexpr std::size_t most_pending_bytes = 64U << 10U;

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
  console_.err(bytes_of("brine: " + printable(text) + '\n'));
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double amount = static_cast<double>(bytes) / 1024;
  std::string_view prefixes = "KMGTPE";
  while (amount >= 1023.95) {  // which would round to 1024.0
    amount /= 1024;
    prefixes.remove_prefix(1);
  }
  return fmt::format("{:.1f} {}iB", amount, prefixes.front());
}

std::string count_text(std::uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

}  // namespace brine::cli
