#include <brine/pytorch/check.hpp>
#include <brine/text.hpp>

#include <algorithm>
#include <set>

#include "commands/input.hpp"
#include "terminal/progress.hpp"

namespace brine::cli {
namespace {

using pytorch::FileCheck;

std::vector<std::string> allowed_globals(const Request& request) {
  std::vector<std::string> allowed = request.allowed;
  for (const std::string& file : request.allow_files) {
    const Buffer content = Source::file(path_of(file)).read_all();
    for (std::string_view rest = chars_of(content.bytes()); !rest.empty();) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      line = line.substr(0, line.find('#'));
      line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
      if (!line.empty()) allowed.emplace_back(line.substr(line.find_first_not_of(" \t\r")));
    }
  }
  return allowed;
}

std::string format_text(const FileCheck& file) {
  std::string wrappers;
  for (const Format outer : file.wrappers) wrappers = fmt::format(" in {}{}", name_of(outer), wrappers);
  return fmt::format("{}{}", name_of(file.format), wrappers);
}

std::string tensors_text(const FileCheck& file) {
  if (file.unreadable_tensors == 0) return std::to_string(file.tensors);
  return fmt::format("{}, of which {} cannot be read ('brine ls --all' says why)", file.tensors,
                     file.unreadable_tensors);
}

/// Prints files' reports as they come, and keeps count.
class CheckPrinter {
 public:
  CheckPrinter(const Request& request, Screen& screen)
      : screen_(screen),
        is_json_(request.json),
        names_files_(request.files.size() > 1 || request.each || names_folder(request.file())) {}

  void print(const FileCheck& file) {
    ++examined_;
    failed_ += file.is_ok() ? 0 : 1;
    if (is_json_) {
      screen_.print("{}\n", pytorch::to_json(file));
    } else if (names_files_ || file.format != Format::other || !file.globals.empty()) {
      print_for_people(file);
    }
    const std::string prefix = names_files_ ? file.file + ": " : "";
    for (const std::string& note : file.notes) screen_.note(prefix + note);
    if (file.error) screen_.note(prefix + file.error->what());
  }

  void print(const std::vector<pytorch::SkippedFile>& skipped) {
    constexpr std::size_t most_shown = 50;
    skipped_ += skipped.size();
    if (is_json_ || skipped.empty()) return;
    for (const auto& [file, reason] : std::span(skipped).first(std::min(skipped.size(), most_shown))) {
      screen_.print("skipped:  {}: {}\n", printable(file), printable(reason.substr(0, 200)));
    }
    if (skipped.size() > most_shown) screen_.print("skipped:  {} more\n", skipped.size() - most_shown);
    screen_.write("\n");
  }

  ExitStatus finish() {
    if (names_files_ && !is_json_) {
      screen_.print("{}\n", screen_.styled(Style::bold, fmt::format("{} examined, {} failed, {} skipped", examined_,
                                                                    failed_, skipped_)));
    }
    if (skipped_ > 0) screen_.note_later(fmt::format("skipped {} of other kinds", count_text(skipped_, "file")));
    return failed_ > 0 ? failure : success;
  }

 private:
  void print_for_people(const FileCheck& file) {
    if (names_files_) screen_.print("file:     {}\n", screen_.styled(Style::bold, printable(file.file)));
    screen_.print("format:   {}\n", format_text(file));
    if (file.protocol > 0) screen_.print("protocol: {}\n", file.protocol);
    if (file.is_ok() || file.error->code() == ErrorCode::refused) {
      screen_.print("tensors:  {}\n", tensors_text(file));
      screen_.print("CRCs:     {}\n",
                    file.verified_crcs > 0 ? count_text(file.verified_crcs, "member") + " verified" : "none verified");
    }
    screen_.print("globals:  {}\n", file.globals.size());
    const std::set<std::string_view> unknown(file.unknown.begin(), file.unknown.end());
    for (const std::string& global : file.globals) {
      constexpr std::size_t longest_name = 512;  // a file can pair a few long names in many ways
      screen_.print("  {}{}", printable(global.substr(0, longest_name)), global.size() > longest_name ? "..." : "");
      if (unknown.contains(global)) {
        screen_.print("  {}", file.refused.empty() ? screen_.styled(Style::yellow, "<- not known data")
                                                   : screen_.styled(Style::red, "<- refused"));
      }
      screen_.write("\n");
    }
    screen_.print("{}\n{}", verdict(file), names_files_ ? "\n" : "");
  }

  [[nodiscard]] std::string verdict(const FileCheck& file) const {
    if (!file.is_ok()) return screen_.styled(Style::red, "FAILED");
    if (file.unknown.empty()) return screen_.styled(Style::green, "ok");
    return screen_.styled(Style::yellow, fmt::format("ok, but Python would import {} that --strict refuses",
                                                     count_text(file.unknown.size(), "global")));
  }

  Screen& screen_;
  bool is_json_;
  bool names_files_;
  std::uint64_t examined_ = 0;
  std::uint64_t failed_ = 0;
  std::uint64_t skipped_ = 0;
};

void check_input(const std::string& file, const Request& request, pytorch::CheckOptions options, Screen& screen,
                 CheckPrinter& printer) {
  pytorch::CheckReport report;
  if (opens_by_path(file, request)) {
    ProgressLine line(screen.console());
    options.progress = line.callback();
    report = pytorch::check(path_of(file), options);
  } else {
    std::variant<Source, Reader> input;
    try {
      input = open_stream(file, request, screen);
    } catch (const Error& error) {
      return printer.print(FileCheck{.file = file, .error = error});
    }
    if (const Reader* pipe = std::get_if<Reader>(&input)) {
      return pytorch::check_each(*pipe, [&](const FileCheck& pickle) { printer.print(pickle); }, options);
    }
    report = pytorch::check(std::get<Source>(input), options);
  }
  for (const FileCheck& examined : report.files) printer.print(examined);
  printer.print(report.skipped);
  screen.flush();
}

}  // namespace

ExitStatus check(const Request& request, Screen& screen) {
  const pytorch::CheckOptions options{.load = load_options(request),
                                      .allow = allowed_globals(request),
                                      .each = request.each,
                                      .memo = memo_of(request),
                                      .threads = request.threads};
  // What a file adds to the report is bounded by its memory limit, so only a fixed limit on the output is left to hold.
  if (request.limits.output.per_input_byte == 0) screen.limit_output(request.limits);
  CheckPrinter printer(request, screen);
  for (const std::string& file : request.files) check_input(file, request, options, screen, printer);
  return printer.finish();
}

}  // namespace brine::cli
