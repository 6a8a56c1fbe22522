#include <brine/pytorch/convert_file.hpp>

#include "commands/input.hpp"
#include "commands/tables.hpp"
#include "terminal/progress.hpp"

namespace brine::cli {
namespace {

std::optional<Format> chosen_format(const Request& request) {
  if (request.to.empty()) {
    if (request.output == "-") throw UsageError("standard output has no extension: name a format with --to");
    return std::nullopt;
  }
  const std::optional<Format> format = pytorch::find_output_format(request.to);
  if (!format) {
    throw UsageError("--to: '" + request.to + "' is not one of safetensors, pt, pkl, npy, npz, arrow, csv, jsonl");
  }
  return format;
}

pytorch::ConvertOptions convert_options(const Request& request, Screen& screen) {
  pytorch::ConvertOptions options{.load = load_options(request),
                                  .format = chosen_format(request),
                                  .listing = listing_of(request),
                                  .protocol = request.protocol};
  options.under = request.selection.under;
  options.drop = request.drop;
  options.keep_classes = request.keep_classes;
  options.respell = request.respell;
  options.max_shard_size = request.max_shard_size;
  options.save.dtype = request.dtype;
  options.save.dtype_pattern = request.dtype_only;
  options.save.metadata = request.metadata;
  options.save.tied_once = request.tied_once;
  options.save.read.threads = request.threads;
  pytorch::Selection further = request.selection;
  further.under.reset();
  if (further.empty()) return options;
  options.select = [&](const pytorch::StateDict& tensors) { return select_further(tensors, request, screen); };
  return options;
}

void convert_tensors(const Request& request, Screen& screen) {
  if (!request.columns.empty() || request.exact) throw UsageError("--columns and --exact apply to tables");
  pytorch::ConvertOptions options = convert_options(request, screen);
  ProgressLine line(screen.console());
  options.save.progress = [&](std::uint64_t done, std::uint64_t total) {
    if (request.output != "-" && screen.console().should_stop()) throw Interrupted();
    line.show(done, total);
  };
  const auto convert_from = [&](const auto& input) {
    return request.output == "-" ? pytorch::convert_file(input, screen.console().out, options)
                                 : pytorch::convert_file(input, path_of(request.output), options);
  };
  const pytorch::ConvertReport report = opens_by_path(request.file(), request)
                                            ? convert_from(path_of(request.file()))
                                            : convert_from(open_source(request.file(), request, screen));
  note_hidden(report.hidden, screen);
  screen.note_later(report.notes);
}

}  // namespace

void convert(const Request& request, Screen& screen) {
  if (const auto format = table_format_of(request)) return convert_table(request, *format, screen);
  if (request.output == "-" && screen.console().is_terminal) {
    throw UsageError("this format is not for a terminal: redirect the output, or name a file");
  }
  convert_tensors(request, screen);
}

}  // namespace brine::cli
