#include <brine/pytorch/stats.hpp>
#include <brine/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands/input.hpp"
#include "terminal/columns.hpp"
#include "terminal/progress.hpp"

namespace brine::cli {
namespace {

using pytorch::TensorStats;

constexpr std::size_t histogram_bins = 16;

std::string figure_text(pytorch::Number number) {
  if (const double* real = std::get_if<double>(&number)) return fmt::format("{:.6g}", *real);
  return std::visit([](auto integer) { return fmt::to_string(integer); }, number);
}

/// A bin that holds anything shows, however little that is.
std::string histogram_text(const std::vector<std::uint64_t>& counts) {
  constexpr std::array<std::string_view, 8> bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string text;
  for (const std::uint64_t count : counts) {
    const double height = static_cast<double>(count) / static_cast<double>(std::ranges::max(counts));
    text += count == 0 ? " " : bars.at(static_cast<std::size_t>(height * (bars.size() - 1)));
  }
  return text;
}

void print_stats_table(const pytorch::StateDict& tensors, const std::vector<TensorStats>& results, bool has_histograms,
                       Screen& screen) {
  if (results.empty()) return screen.write("no tensors\n");
  Columns table(
      {"name", "dtype", "min", "max", "mean", "std", "nan", "inf", "zeros", has_histograms ? "histogram" : ""},
      "<<>>>>>>><");
  const pytorch::NamedTensor* entry = tensors.begin();
  for (const TensorStats& stats : results) {
    const pytorch::Tensor& tensor = (entry++)->tensor;
    std::vector<std::string> cells{printable(stats.name), printable(tensor.dtype_name())};
    if (stats.unreadable) {
      table.add(cells, "not read: " + reason_text(*stats.unreadable));
      continue;
    }
    const pytorch::Distribution finite = stats.finite.value_or(pytorch::Distribution());
    for (const pytorch::Number figure : {finite.min, finite.max, {finite.mean}, {finite.std}}) {
      cells.push_back(stats.finite ? figure_text(figure) : "-");
    }
    for (const std::uint64_t count : {stats.nan, stats.inf, stats.zeros}) cells.push_back(fmt::to_string(count));
    if (has_histograms) cells.push_back(histogram_text(finite.histogram));
    if (!stats.is_finite()) {
      table.add(cells, "NOT FINITE", Style::red);
    } else {
      table.add(cells, kind_of(tensor.dtype()) == DTypeKind::complex ? "of the magnitudes" : "", Style::faint);
    }
  }
  table.print(screen);
}

/// "'a'", or "'a' and 2 more".
template <class Test>
std::optional<std::string> names_where(const std::vector<TensorStats>& results, Test test) {
  const auto count = std::ranges::count_if(results, test);
  if (count == 0) return std::nullopt;
  const std::string& first = std::ranges::find_if(results, test)->name;
  return count == 1 ? fmt::format("'{}'", first) : fmt::format("'{}' and {} more", first, count - 1);
}

}  // namespace

ExitStatus print_stats(const Request& request, Screen& screen) {
  const pytorch::Checkpoint checkpoint = open_checkpoint(request.file(), request, screen);
  note_unread(checkpoint, request, screen);
  const pytorch::StateDict tensors = select_tensors(checkpoint, request, screen);
  const bool has_histograms = request.histogram || (screen.console().is_terminal && !request.json);
  const std::vector<TensorStats> results = [&] {
    ProgressLine line(screen.console());
    return pytorch::stats(tensors, checkpoint.limits(),
                          {request.threads, has_histograms ? histogram_bins : 0, line.callback()});
  }();

  screen.limit_output(checkpoint.limits());
  if (request.json) {
    screen.print("{}\n", pytorch::to_json(results));
  } else {
    print_stats_table(tensors, results, has_histograms, screen);
  }

  if (const auto unread = names_where(results, [](const TensorStats& stats) { return stats.unreadable.has_value(); })) {
    screen.note_later("there are no figures for " + *unread);
  }
  // A meta tensor has no elements, and bits are no numbers. Any other that was not read could hide a NaN.
  const auto is_in_doubt = [&](const TensorStats& stats) {
    const pytorch::Tensor& tensor = tensors.at(stats.name);
    return stats.unreadable && !tensor.is_meta() &&
           (tensor.why_unreadable() || kind_of(tensor.dtype()) != DTypeKind::opaque);
  };
  const auto not_finite = names_where(results, [](const TensorStats& stats) { return !stats.is_finite(); });
  if (request.finite && not_finite) screen.note_later("a NaN or an infinity is in " + *not_finite);
  return request.finite && (not_finite || std::ranges::any_of(results, is_in_doubt)) ? failure : success;
}

}  // namespace brine::cli
