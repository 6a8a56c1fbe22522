// Statistics, differences and checks.

#include "hooks.hpp"
#include "objects.hpp"

#include <brine/pytorch/check.hpp>
#include <brine/pytorch/diff.hpp>
#include <brine/pytorch/stats.hpp>

#include <limits>
#include <memory>
#include <variant>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_CHANGE_VALUE == static_cast<int>(pytorch::Change::Kind::value));

namespace {

/// Owns all that a report points to.
class Keeper {
 public:
  template <class T>
  const T& keep(T kept) {
    return *hold(std::make_shared<const T>(std::move(kept)));
  }

  /// An array of what `convert` makes of each.
  template <class Range, class Convert>
  auto array(const Range& range, Convert convert) {
    std::vector<decltype(convert(*range.begin()))> made;
    made.reserve(range.size());
    for (const auto& each : range) made.push_back(convert(each));
    return keep(std::move(made)).data();
  }

  /// The strings themselves must be kept already.
  brine_strings strings(const std::vector<std::string>& texts) {
    return {array(texts, [](const std::string& text) { return to_c(text); }), texts.size()};
  }

  const brine_error* failure(const std::optional<Error>& cause) { return cause ? hold(error_to_c(*cause)) : nullptr; }

 private:
  template <class T>
  const T* hold(const std::shared_ptr<const T>& owner) {
    owners_.push_back(owner);
    return owner.get();
  }

  std::vector<std::shared_ptr<const void>> owners_;
};

template <class Report>
struct OwnedReport : Report {
  Keeper keeper;
};

/// The body of a function that hands C the report that `make(Keeper&)` returns.
template <class Report, class Make>
brine_status give_report(Report** report, brine_error** error, Make make) noexcept {
  return guard(error, [&] {
    need(report, "report") = nullptr;
    auto owned = std::make_unique<OwnedReport<Report>>();
    static_cast<Report&>(*owned) = make(owned->keeper);
    *report = owned.release();
  });
}

pytorch::Selection selection_from_c(const brine_selection& given) {
  return {.under = given.under.size != 0 ? std::optional<std::string>(from_c(given.under)) : std::nullopt,
          .strip_prefixes = strings_from_c(given.strip_prefixes),
          .includes = strings_from_c(given.includes),
          .excludes = strings_from_c(given.excludes),
          .renames = pairs_from_c(given.renames, given.rename_count)};
}

brine_tensor_stats stats_to_c(const pytorch::TensorStats& stats, Keeper& keeper) {
  brine_tensor_stats made{};
  made.name = to_c(stats.name);
  made.count = stats.count;
  made.nan = stats.nan;
  made.inf = stats.inf;
  made.zeros = stats.zeros;
  made.unreadable = keeper.failure(stats.unreadable);
  if (!stats.finite) return made;
  const auto rounded = [](auto number) { return static_cast<double>(number); };
  made.has_finite = true;
  made.min = std::visit(rounded, stats.finite->min);
  made.max = std::visit(rounded, stats.finite->max);
  made.mean = stats.finite->mean;
  made.std = stats.finite->std;
  made.histogram = stats.finite->histogram.data();
  made.bins = stats.finite->histogram.size();
  return made;
}

brine_change change_to_c(const pytorch::Change& change) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  return {.name = to_c(change.name),
          .kind = static_cast<std::int32_t>(change.kind),
          .a = to_c(change.a),
          .b = to_c(change.b),
          .compared = change.compared,
          .differing = change.differing,
          .not_finite = change.not_finite,
          .max_abs_diff = change.max_abs_diff.value_or(none),
          .max_rel_diff = change.max_rel_diff.value_or(none)};
}

brine_file_check check_to_c(const pytorch::FileCheck& check, Keeper& keeper) {
  return {.file = to_c(check.file),
          .format = static_cast<brine_format>(check.format),
          .globals = keeper.strings(check.globals),
          .unknown = keeper.strings(check.unknown),
          .refused = keeper.strings(check.refused),
          .tensors = check.tensors,
          .unreadable_tensors = check.unreadable_tensors,
          .verified_crcs = check.verified_crcs,
          .notes = keeper.strings(check.notes),
          .error = keeper.failure(check.error),
          .json = to_c(keeper.keep(pytorch::to_json(check)))};
}

template <class Input>
brine_check_report run_check(const Input& input, const brine_check_options& given, Keeper& keeper) {
  const LoadSettings settings(given.load);
  const auto& found = keeper.keep(pytorch::check(input, {.load = settings.options(),
                                                         .allow = strings_from_c(given.allow),
                                                         .each = given.each,
                                                         .access = access_from_c(given.access),
                                                         .threads = threads_from_c(given.threads),
                                                         .progress = progress_to(given.progress, given.user)}));
  const auto file = [&](const pytorch::FileCheck& check) { return &keeper.keep(check_to_c(check, keeper)); };
  const auto skipped = [](const pytorch::SkippedFile& each) {
    return brine_string_pair{to_c(each.file), to_c(each.reason)};
  };
  return {.is_ok = found.is_ok(),
          .files = keeper.array(found.files, file),
          .count = found.files.size(),
          .skipped = keeper.array(found.skipped, skipped),
          .skipped_count = found.skipped.size()};
}

}  // namespace

brine_status brine_stats(const brine_checkpoint* checkpoint, const brine_stats_options* options,
                         brine_stats_report** report, brine_error** error) {
  return give_report(report, error, [&](Keeper& keeper) {
    const brine_stats_options given = options_from_c(options);
    const pytorch::Checkpoint& opened = unwrap(checkpoint);
    const auto listing = enum_from_c(given.selection.listing, pytorch::Listing::all, "listing");
    pytorch::Selected selected = pytorch::select(opened.state_dict(listing), selection_from_c(given.selection));
    const auto& found = keeper.keep(pytorch::stats(selected.tensors, opened.limits(),
                                                   {.threads = threads_from_c(given.threads),
                                                    .bins = given.bins,
                                                    .progress = progress_to(given.progress, given.user)}));
    const auto tensor = [&](const pytorch::TensorStats& stats) { return &keeper.keep(stats_to_c(stats, keeper)); };
    return brine_stats_report{.tensors = keeper.array(found, tensor),
                              .count = found.size(),
                              .notes = keeper.strings(keeper.keep(std::move(selected.notes))),
                              .json = to_c(keeper.keep(pytorch::to_json(found)))};
  });
}

void brine_stats_report_free(brine_stats_report* report) {
  delete static_cast<OwnedReport<brine_stats_report>*>(report);
}

brine_status brine_diff(const brine_checkpoint* a, const brine_checkpoint* b, const brine_diff_options* options,
                        brine_diff_report** report, brine_error** error) {
  return give_report(report, error, [&](Keeper& keeper) {
    const brine_diff_options given = options_from_c(options);
    pytorch::DiffOptions how{.listing = enum_from_c(given.selection.listing, pytorch::Listing::all, "listing"),
                             .selection = selection_from_c(given.selection),
                             .tensors_only = given.tensors_only,
                             .threads = threads_from_c(given.threads),
                             .progress = progress_to(given.progress, given.user)};
    if (given.has_tolerance) how.tolerance = {.absolute = given.atol, .relative = given.rtol};
    const auto& found = keeper.keep(pytorch::diff(unwrap(a), unwrap(b), how));
    const auto change = [&](const pytorch::Change& each) { return &keeper.keep(change_to_c(each)); };
    const auto unread = [](const pytorch::Uncompared& each) {
      return brine_string_pair{to_c(each.name), string_to_c(each.reason.what())};
    };
    return brine_diff_report{.is_same = found.is_same(),
                             .only_in_a = keeper.strings(found.only_in_a),
                             .only_in_b = keeper.strings(found.only_in_b),
                             .changed = keeper.array(found.changed, change),
                             .changed_count = found.changed.size(),
                             .not_compared = keeper.array(found.not_compared, unread),
                             .not_compared_count = found.not_compared.size(),
                             .same_tensors = found.same_tensors,
                             .notes = keeper.strings(found.notes),
                             .json = to_c(keeper.keep(pytorch::to_json(found)))};
  });
}

void brine_diff_report_free(brine_diff_report* report) { delete static_cast<OwnedReport<brine_diff_report>*>(report); }

brine_status brine_check(const char* path, const brine_check_options* options, brine_check_report** report,
                         brine_error** error) {
  return give_report(report, error,
                     [&](Keeper& keeper) { return run_check(path_from_c(path), options_from_c(options), keeper); });
}

brine_status brine_check_source(const brine_source* source, const brine_check_options* options,
                                brine_check_report** report, brine_error** error) {
  return give_report(report, error,
                     [&](Keeper& keeper) { return run_check(unwrap(source), options_from_c(options), keeper); });
}

void brine_check_report_free(brine_check_report* report) {
  delete static_cast<OwnedReport<brine_check_report>*>(report);
}
