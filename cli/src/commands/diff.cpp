#include <brine/pytorch/diff.hpp>
#include <brine/text.hpp>

#include "commands/input.hpp"
#include "terminal/progress.hpp"

namespace brine::cli {
namespace {

using pytorch::Change;

std::string change_text(const Change& change) {
  std::string text;
  const auto add = [&](const std::string& words) { text.append(text.empty() ? "" : "; ").append(words); };
  if (change.a != change.b) add(printable(change.a + " -> " + change.b));
  if (change.kind == Change::Kind::value && change.compared <= 1) return text.empty() ? "differs" : text;
  if (change.compared == 0) return text.empty() ? "differs" : text;
  if (change.differing == 0) return text + "; the values are equal";
  add(fmt::format("{} of {} differ{}", change.differing, count_text(change.compared, "element"),
                  change.differing == 1 ? "s" : ""));
  if (change.max_abs_diff) text += fmt::format(", by up to {:.6g}", *change.max_abs_diff);
  if (change.max_rel_diff) text += fmt::format(" (relative: {:.6g})", *change.max_rel_diff);
  if (change.not_finite > 0) add(fmt::format("in {} of them one side is not finite", change.not_finite));
  return text;
}

void print_differences(const pytorch::DiffReport& report, Screen& screen) {
  const auto print_line = [&](Style style, char sign, const std::string& name, const std::string& text) {
    screen.print("{}: {}\n",
                 screen.styled(style, fmt::format("{} {}", sign, name.empty() ? "(the root)" : printable(name))), text);
  };
  for (const std::string& name : report.only_in_a) print_line(Style::red, '-', name, "only in A");
  for (const std::string& name : report.only_in_b) print_line(Style::green, '+', name, "only in B");
  for (const Change& change : report.changed) print_line(Style::yellow, '~', change.name, change_text(change));
  for (const auto& [name, reason] : report.not_compared) {
    print_line(Style::cyan, '?', name, "not compared: " + reason_text(reason));
  }
  if (report.is_same()) return;
  screen.print("\n{}\n", screen.styled(Style::bold, fmt::format("{} changed, {} only in A, {} only in B, {} the same",
                                                                report.changed.size(), report.only_in_a.size(),
                                                                report.only_in_b.size(),
                                                                count_text(report.same_tensors, "tensor"))));
}

pytorch::Checkpoint open_side(const std::string& file, const Request& request, const Screen& screen) {
  try {
    return open_checkpoint(file, request, screen);
  } catch (const Error& error) {
    throw error.within({.file = file});
  }
}

}  // namespace

ExitStatus print_diff(const Request& request, Screen& screen) {
  if (request.files[0] == "-" && request.files[1] == "-") throw UsageError("only one side can be standard input");
  const pytorch::Checkpoint a = open_side(request.files[0], request, screen);
  const pytorch::Checkpoint b = open_side(request.files[1], request, screen);
  const pytorch::DiffReport report = [&] {
    ProgressLine line(screen.console());
    return pytorch::diff(a, b,
                         {request.tolerance, listing_of(request), request.selection, request.tensors_only,
                          request.threads, line.callback()});
  }();

  screen.limit_output(a.limits().output.floor > b.limits().output.floor ? a.limits() : b.limits());
  if (request.json) {
    screen.print("{}\n", pytorch::to_json(report));
  } else {
    print_differences(report, screen);
  }
  screen.note_later(report.notes);
  if (!report.not_compared.empty()) {
    screen.note_later(fmt::format("could not compare {}", count_text(report.not_compared.size(), "name")));
  }
  return report.has_differences() ? failure : report.is_same() ? success : bad_usage;
}

}  // namespace brine::cli
