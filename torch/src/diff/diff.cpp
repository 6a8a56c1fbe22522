#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/pytorch/diff.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "diff/forms.hpp"
#include "diff/tensor_diff.hpp"
#include "diff/value_diff.hpp"
#include "open/checkpoint_data.hpp"
#include "state_dict/name_list.hpp"

namespace brine::detail {
namespace {

using pytorch::Checkpoint;
using pytorch::DiffOptions;
using pytorch::DiffReport;
using pytorch::StateDict;

void check_tolerance(const DiffOptions& options) {
  const auto [absolute, relative] = options.tolerance.value_or(pytorch::Tolerance());
  if (!std::isfinite(absolute) || !std::isfinite(relative) || absolute < 0 || relative < 0) {
    fail(ErrorCode::invalid_argument, "a tolerance must be finite and not negative");
  }
}

Limits added_up(Limits a, const Limits& b) {
  for (const Limit limit : {&Limits::work, &Limits::memory})
    a.*limit = add_saturating((a.*limit).floor, (b.*limit).floor);
  return a;
}

/// What `find` gives, unless it is not there; then that is kept in `absence`.
template <class Find>
std::optional<std::invoke_result_t<Find>> if_found(std::optional<Error>& absence, Find find) {
  try {
    return find();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found) throw;
    if (!absence) absence = error;
    return std::nullopt;
  }
}

/// One file, or the part of it that `under` names.
struct DiffSide {
  DiffSide(const Checkpoint& checkpoint, char name, const DiffOptions& options) : file(checkpoint), letter(name) {
    const std::optional<std::string>& under = options.selection.under;
    if (!under) {
      tensors = file.state_dict(options.listing);
      if (!holds_only_tensors()) root = pytorch::PathTarget{file.nested_root()};
      return;
    }
    tensors = if_found(absence, [&] { return file.state_dict_under(*under, options.listing); }).value_or(StateDict());
    root = if_found(absence, [&] { return file.at(*under); });
    // The key may be that of one tensor, which has nothing under it to compare.
    if (!tensors.empty() || (root && !options.tensors_only && !is_tensor(root->value))) absence.reset();
  }

  /// Told without the document, which would unpack all the arrays.
  [[nodiscard]] bool holds_only_tensors() const {
    if (file.format() != Format::npy && file.format() != Format::npz) return false;
    const Value arrays = structure_of(file).root();
    const auto is_plain = [](Value array) { return find_numeric_dtype(array).has_value(); };
    const auto dict = arrays.get_if<Dict>();
    return dict ? std::ranges::all_of(*dict, is_plain, &Entry::value) : is_plain(arrays);
  }

  static bool is_tensor(Value value) { return reading_of(value).role == Role::array; }

  [[nodiscard]] bool is_flat() const { return file.format() == Format::safetensors || file.format() == Format::shards; }
  /// Whether the format is one in which people keep other values beside the tensors.
  [[nodiscard]] bool has_structure() const {
    using enum Format;
    constexpr Format formats[] = {pickle,      joblib,      pytorch_zip, pytorch_legacy,
                                  pytorch_tar, distributed, ranks,       archive};
    return std::ranges::count(formats, file.format()) > 0;
  }
  [[nodiscard]] ValueSide values() const { return {root ? std::optional(root->value) : std::nullopt, tensors}; }

  void add_notes(std::vector<std::string>& notes) const {
    const auto note = [&](std::string_view text) { notes.push_back(fmt::format("{}: {}", letter, text)); };
    std::ranges::for_each(file.notes(), note);
    std::ranges::for_each(tensors.notes(), note);
    if (absence) note(absence->message());
    if (tensors.hidden() > 0) {
      note(
          fmt::format("tensors that a state dict would not hold were not compared ({}); --all (Listing::all) adds them",
                      tensors.hidden()));
    }
    if (file.format() == Format::torchscript || file.format() == Format::torchscript_mobile) {
      note("the TorchScript code was not compared");
    }
  }

  const Checkpoint& file;
  char letter;
  StateDict tensors;
  std::optional<pytorch::PathTarget> root;
  std::optional<Error> absence;
};

/// A name that is a tensor's on one side and another value's on the other is on both.
void merge_lone_names(const StateDict& a, const StateDict& b, DiffReport& report) {
  const std::set<std::string> in_b(report.only_in_b.begin(), report.only_in_b.end());
  std::set<std::string> in_both;
  for (const std::string& name : report.only_in_a) {
    if (!in_b.contains(name) || a.contains(name) == b.contains(name) || !in_both.insert(name).second) continue;
    const auto text = [&](const StateDict& side) {
      return side.contains(name) ? type_text(side.at(name)) : "no tensor";
    };
    report.changed.push_back({name, pytorch::Change::Kind::value, text(a), text(b)});
  }
  for (std::vector<std::string>* names : {&report.only_in_a, &report.only_in_b}) {
    std::erase_if(*names, [&](const std::string& name) { return in_both.contains(name); });
  }
}

void add_values(ValueDifferences values, const StateDict& a, const StateDict& b, DiffReport& report) {
  // An array with a mask or a class of its own has been looked at both as a tensor and as a value.
  const std::set<std::string_view> arrays(values.compared_arrays.begin(), values.compared_arrays.end());
  report.same_tensors +=
      std::erase_if(report.not_compared, [&](const auto& entry) { return arrays.contains(entry.name); });
  std::set<std::string> told;
  for (const pytorch::Change& change : report.changed) told.insert(change.name);
  for (pytorch::Change& change : values.changed) {
    if (told.contains(change.name)) continue;
    if (a.contains(change.name) && b.contains(change.name) && report.same_tensors > 0) --report.same_tensors;
    report.changed.push_back(std::move(change));
  }
  const auto add_lone = [](std::vector<std::string>& names, const StateDict& own, std::vector<std::string>& all) {
    std::ranges::copy_if(names, std::back_inserter(all), [&](const std::string& name) { return !own.contains(name); });
  };
  add_lone(values.only_in_a, a, report.only_in_a);
  add_lone(values.only_in_b, b, report.only_in_b);
  merge_lone_names(a, b, report);
  if (values.has_unnamed_repeats)
    report.notes.emplace_back("a value that is shared is told under one of its names only");
}

/// No pickler writes these, so a file that has them was altered.
void compare_dropped_calls(const Checkpoint& a, const Checkpoint& b, Budget& budget, DiffReport& report) {
  const Items in_a = structure_of(a).calls();
  const Items in_b = structure_of(b).calls();
  const StateDict none;
  const DiffOptions exactly;
  Selector all(exactly.selection);
  const auto are_equal = [&](Value left, Value right) {
    budget.work().spend(price::exception);
    const ValueDifferences found = diff_values({left, none}, {right, none}, exactly, all, budget);
    return found.changed.empty() && found.only_in_a.empty() && found.only_in_b.empty();
  };
  if (std::ranges::equal(in_a, in_b, are_equal)) return;
  const auto text = [](Items calls) { return calls.empty() ? "none" : brief_repr(calls[0]); };
  report.changed.push_back({"(dropped calls)", pytorch::Change::Kind::value, text(in_a), text(in_b)});
}

/// The values of a side that cannot be compared, since the other format has no room for them.
void note_values(const DiffSide& side, const DiffOptions& options, Selector& selector, Budget& budget,
                 DiffReport& report) {
  if (side.is_flat()) return;
  const StateDict none;
  NameList names;
  for (const std::string& name :
       diff_values(side.values(), {std::nullopt, none}, options, selector, budget).only_in_a) {
    names.add(name);
  }
  if (names.empty()) return;
  report.notes.push_back(fmt::format("{}: only tensors were compared, and not {}", side.letter, names.text()));
}

void note_metadata(const Checkpoint& a, const Checkpoint& b, DiffReport& report) {
  const auto entries = [](const Checkpoint& file) {
    std::set<std::pair<std::string, std::string>> metadata(file.metadata().begin(), file.metadata().end());
    std::erase_if(metadata, [](const auto& entry) { return entry.first == "format"; });
    return metadata;
  };
  if (entries(a) != entries(b)) report.notes.emplace_back("the metadata differs, which does not count");
}

}  // namespace
}  // namespace brine::detail

namespace brine::pytorch {

DiffReport diff(const Checkpoint& a, const Checkpoint& b, const DiffOptions& options) {
  detail::check_tolerance(options);
  detail::Budget budget = detail::EntryPoint::budget(detail::added_up(a.limits(), b.limits()));
  detail::Selector selector(options.selection);
  const detail::DiffSide left(a, 'A', options);
  const detail::DiffSide right(b, 'B', options);
  if (left.absence && right.absence) throw Error(*left.absence);

  DiffReport report;
  left.add_notes(report.notes);
  right.add_notes(report.notes);
  const StateDict in_a = selector.has_steps() ? selector.select(left.tensors) : left.tensors;
  const StateDict in_b = selector.has_steps() ? selector.select(right.tensors) : right.tensors;
  detail::diff_tensors(in_a, in_b, options, budget, report);
  if (!options.tensors_only) {
    if ((left.has_structure() && right.has_structure()) || (a.format() == b.format() && !left.is_flat())) {
      detail::add_values(detail::diff_values(left.values(), right.values(), options, selector, budget), in_a, in_b,
                         report);
    } else {
      for (const detail::DiffSide* side : {&left, &right})
        detail::note_values(*side, options, selector, budget, report);
      if (options.selection.empty()) detail::note_metadata(a, b, report);
    }
  }
  if (!options.tensors_only && options.selection.empty()) detail::compare_dropped_calls(a, b, budget, report);
  std::ranges::move(selector.notes(), std::back_inserter(report.notes));
  return report;
}

DiffReport diff(const StateDict& a, const StateDict& b, const Limits& limits, const DiffOptions& options) {
  detail::check_tolerance(options);
  detail::Budget budget = detail::EntryPoint::budget(limits);
  detail::Selector selector(options.selection);
  const std::optional<std::string>& under = options.selection.under;
  DiffReport report;
  const StateDict in_a = selector.select(under ? a.under(*under) : a);
  detail::diff_tensors(in_a, selector.select(under ? b.under(*under) : b), options, budget, report);
  report.notes = selector.notes();
  return report;
}

}  // namespace brine::pytorch
