#include <brine/pytorch/convert_file.hpp>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

/// One line on a terminal, redrawn in place and wiped at the end.
class ProgressLine {
 public:
  explicit ProgressLine(const Console& console) noexcept : console_(console) {}

  void show(std::uint64_t done, std::uint64_t total) {
    if (!console_.progress || total == 0) return;
    const int percent = static_cast<int>(100 * static_cast<double>(done) / static_cast<double>(total));
    if (std::exchange(percent_, percent) == percent) return;
    draw(fmt::format("[{:<25}] {:>3}%  {} of {}", std::string(percent / 4, '#'), percent, size_text(done),
                     size_text(total)));
  }
  void wipe() {
    if (percent_ >= 0) draw("");
  }

 private:
  void draw(std::string_view text) { console_.err(bytes_of(fmt::format("\r{:<60}\r", text))); }

  const Console& console_;
  int percent_ = -1;
};

pytorch::ConvertOptions convert_options(const Request& request) {
  pytorch::ConvertOptions options{.load = load_options(request),
                                  .listing = listing_of(request),
                                  .save = {.dtype = request.dtype},
                                  .protocol = request.protocol};
  if (request.selection.empty()) return options;
  options.select = [&request](const pytorch::StateDict& tensors) { return select(tensors, request.selection); };
  return options;
}

}  // namespace

void convert(const Request& request, Screen& screen) {
  ProgressLine line(screen.console());
  pytorch::ConvertOptions options = convert_options(request);
  options.save.progress = [&](std::uint64_t done, std::uint64_t total) {
    if (screen.console().should_stop()) throw Interrupted();
    line.show(done, total);
  };

  pytorch::ConvertReport report;
  try {
    const std::filesystem::path output = path_of(request.output);
    report = request.file == "-" ? pytorch::convert_file(open_source(request, screen), output, options)
                                 : pytorch::convert_file(path_of(request.file), output, options);
  } catch (...) {
    line.wipe();
    throw;
  }
  line.wipe();
  note_hidden(report.hidden, screen);
  for (const std::string& note : report.notes) screen.note(note);
}

}  // namespace brine::cli
