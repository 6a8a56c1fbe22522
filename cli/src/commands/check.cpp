#include <brine/text.hpp>

#include <algorithm>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

std::string format_text(const pytorch::Checkpoint& checkpoint) {
  std::string wrappers;
  for (const Format outer : checkpoint.wrappers()) wrappers = fmt::format(" in {}{}", name_of(outer), wrappers);
  return fmt::format("{}{}", name_of(checkpoint.format()), wrappers);
}

std::string tensors_text(const pytorch::StateDict& tensors) {
  const auto is_unreadable = [](const pytorch::NamedTensor& entry) {
    return !entry.tensor.is_meta() && entry.tensor.why_unreadable();
  };
  const auto unreadable = std::ranges::count_if(tensors, is_unreadable);
  if (unreadable == 0) return std::to_string(tensors.size());
  return fmt::format("{}, of which {} cannot be read ('brine ls --all' says why)", tensors.size(), unreadable);
}

}  // namespace

void check(const Request& request, Screen& screen) {
  const pytorch::Checkpoint checkpoint = open_checkpoint(request, screen);
  const std::size_t verified = checkpoint.verify();
  const pytorch::StateDict tensors = checkpoint.state_dict(pytorch::Listing::all);

  screen.limit_output(checkpoint.limits());
  screen.print("format:   {}\n", format_text(checkpoint));
  if (const int protocol = checkpoint.document().protocol(); protocol > 0) screen.print("protocol: {}\n", protocol);
  screen.print("tensors:  {}\n", tensors_text(tensors));
  screen.print("CRCs:     {}\n", verified > 0 ? count_text(verified, "member") + " verified" : "no member has one");
  if (const std::uint64_t trailing = checkpoint.trailing_bytes(); trailing > 0) {
    screen.print("trailing: {} after the end, ignored\n", count_text(trailing, "byte"));
  }
  screen.print("globals:  {}\n", checkpoint.globals().size());
  // A file can pair a few long names in many ways.
  constexpr std::size_t longest_name = 256;
  for (const Global global : checkpoint.globals()) {
    const auto part = [](std::string_view text) {
      return printable(text.substr(0, longest_name)) + (text.size() > longest_name ? "..." : "");
    };
    screen.print("  {}.{}\n", part(global.module()), part(global.name()));
  }
  screen.print("{}\n", screen.styled(Style::green, "ok"));
}

}  // namespace brine::cli
