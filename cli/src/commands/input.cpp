#include "commands/input.hpp"

#include <algorithm>

namespace brine::cli {
namespace {

/// One expression that matches where any of these does. `(?|` numbers the groups of each from 1.
std::string any_of_patterns(const std::vector<std::string>& patterns) {
  if (patterns.size() == 1) return patterns.front();
  std::string joined = "(?";
  for (const std::string& pattern : patterns) {
    static_cast<void>(pytorch::StateDict().include(pattern));  // so that an error quotes it as it was typed
    joined += "|(?:" + pattern + ')';
  }
  return joined + ')';
}

}  // namespace

std::filesystem::path path_of(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

LoadOptions load_options(const Request& request) {
  LoadOptions options{.strict = request.strict, .python2_strings = request.python2_strings, .limits = request.limits};
  if (!request.allowed.empty()) {
    options.find_class = [&request](Global global) {
      const bool is_allowed =
          std::ranges::count(request.allowed, fmt::format("{}.{}", global.module(), global.name())) > 0;
      return is_allowed ? std::optional(Reconstructor()) : std::nullopt;
    };
  }
  return options;
}

bool names_folder(const Request& request) {
  std::error_code reported_on_opening;
  return request.file != "-" && std::filesystem::is_directory(path_of(request.file), reported_on_opening);
}

Source open_source(const Request& request, const Screen& screen) {
  return request.file == "-" ? screen.console().read_input() : Source::file(path_of(request.file));
}

pytorch::Checkpoint open_checkpoint(const Request& request, const Screen& screen) {
  if (request.file == "-") return pytorch::open(screen.console().read_input(), load_options(request));
  return pytorch::open(path_of(request.file), load_options(request));
}

pytorch::Listing listing_of(const Request& request) {
  return request.all ? pytorch::Listing::all : pytorch::Listing::state_dict;
}

pytorch::StateDict select(pytorch::StateDict tensors, const Selection& selection) {
  if (selection.under) tensors = tensors.under(*selection.under);
  for (const std::string& prefix : selection.prefixes) tensors = tensors.strip_prefix(prefix);
  if (!selection.includes.empty()) tensors = tensors.include(any_of_patterns(selection.includes));
  for (const std::string& pattern : selection.excludes) tensors = tensors.exclude(pattern);
  for (const auto& [pattern, replacement] : selection.renames) tensors = tensors.rename(pattern, replacement);
  return tensors;
}

void note_hidden(std::size_t hidden, Screen& screen) {
  if (hidden == 0) return;
  screen.note(
      fmt::format("left out {} that a state dict would not hold; --all adds them", count_text(hidden, "tensor")));
}

}  // namespace brine::cli
