// The C interface to checks, statistics and differences: all that a report points to can be read.

#include "targets/c_calls.hpp"

namespace brine::fuzz {
namespace {

void copy_all_of(brine_strings texts) {
  for (const brine_string text : std::span(texts.items, texts.count)) copy_of(text);
}

void copy_all_of(const brine_string_pair* pairs, std::size_t count) {
  for (const auto [first, second] : std::span(pairs, count)) copy_of(first), copy_of(second);
}

void require_c_json(brine_string json) { require(test::JsonGrammar::accepts(copy_of(json)), "a report is JSON"); }

void check_in_c(const brine_source* source, std::size_t choice) {
  auto loading = limited<brine_load_options>();
  loading.strict = choice % 2 == 0;
  const brine_string allowed = brine_str("m.*");
  const brine_check_options options{sizeof options,  &loading, {&allowed, 1},  choice % 3 == 0,
                                    BRINE_FILE_READ, 1,        watch_progress, nullptr};
  Owned<brine_check_report, brine_check_report_free> report;
  if (!call(brine_check_source, source, &options, &report.pointer)) return;
  copy_all_of(report.pointer->skipped, report.pointer->skipped_count);
  for (const brine_file_check* file : std::span(report.pointer->files, report.pointer->count)) {
    copy_of(file->file), copy_all_of(file->globals), copy_all_of(file->unknown), copy_all_of(file->refused);
    copy_all_of(file->notes), require_c_json(file->json);
    require(!file->error || !report.pointer->is_ok, "one file that fails fails the check");
    if (file->error) copy_of(file->error->message), copy_of(brine_str(brine_status_name(file->error->status)));
  }
}

void take_stats_in_c(const brine_checkpoint* checkpoint, const brine_selection& selection, std::size_t bins) {
  const brine_stats_options options{sizeof options, selection, bins, 1, watch_progress, nullptr};
  Owned<brine_stats_report, brine_stats_report_free> report;
  if (!call(brine_stats, checkpoint, &options, &report.pointer)) return;
  copy_all_of(report.pointer->notes), require_c_json(report.pointer->json);
  for (const brine_tensor_stats* figures : std::span(report.pointer->tensors, report.pointer->count)) {
    copy_of(figures->name), copy_of(figures->histogram, figures->bins * sizeof(std::uint64_t));
    if (figures->unreadable) copy_of(figures->unreadable->message);
  }
}

void diff_in_c(const brine_checkpoint* checkpoint, const brine_selection& selection, bool has_tolerance) {
  constexpr std::string_view pickle = "(dVa\nI1\nsVweight\nF0.5\nsVepoch\nNs.";
  CSource source;
  CCheckpoint other;
  const auto loading = limited<brine_load_options>();
  call(brine_source_from_buffer, brine_borrow(pickle.data(), pickle.size()), &source.pointer);
  call(brine_open_source, source.pointer, &loading, nullptr, nullptr, &other.pointer);
  const brine_diff_options options{sizeof options, selection, has_tolerance,  0.1,    0.1,
                                   false,          1,         watch_progress, nullptr};
  for (const brine_checkpoint* second : std::array<const brine_checkpoint*, 2>{checkpoint, other.pointer}) {
    Owned<brine_diff_report, brine_diff_report_free> report;
    if (!call(brine_diff, checkpoint, second, &options, &report.pointer)) continue;
    const brine_diff_report& found = *report.pointer;
    copy_all_of(found.only_in_a), copy_all_of(found.only_in_b), copy_all_of(found.notes);
    copy_all_of(found.not_compared, found.not_compared_count), require_c_json(found.json);
    for (const brine_change* change : std::span(found.changed, found.changed_count)) {
      copy_of(change->name), copy_of(change->a), copy_of(change->b);
    }
  }
}

}  // namespace

void report_in_c(const brine_source* source, const brine_checkpoint* checkpoint, std::size_t choice) {
  check_in_c(source, choice);
  if (checkpoint == nullptr) return;
  const brine_string pattern = brine_str("[a-r]");
  const brine_string_pair rename{brine_str("^"), brine_str("_")};
  brine_selection selection{};
  if (choice % 5 == 0) selection = {BRINE_LISTING_ALL, {}, {&pattern, 1}, {&pattern, 1}, {}, &rename, 1};
  if (choice % 5 == 1) selection.under = brine_str("model");
  take_stats_in_c(checkpoint, selection, choice % 3);
  diff_in_c(checkpoint, selection, choice % 2 == 0);
}

}  // namespace brine::fuzz
