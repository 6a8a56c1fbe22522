#include <brine/file.hpp>
#include <brine/folder.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/examine.hpp>
#include <brine/internal/sources.hpp>
#include <brine/load_each.hpp>
#include <brine/pytorch/check.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include <iterator>

#include "check/global_watch.hpp"
#include "check/strangers.hpp"
#include "check/tensor_census.hpp"
#include "open/checkpoint_data.hpp"
#include "survey/crew.hpp"

namespace brine::detail {
namespace {

using pytorch::CheckOptions;
using pytorch::Checkpoint;
using pytorch::CheckReport;
using pytorch::FileCheck;

using Examine = std::function<Checkpoint(const LoadOptions&)>;
using Report = std::function<void(const FileCheck&)>;

/// What the step throws fails the file, unless the caller is at fault.
template <class Step>
void recording_failure(FileCheck& file, Step step) {
  try {
    step();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    file.error = error;
  }
}

/// Strict mode stops at a class that the pickle computes. The globals after it are wanted too.
Checkpoint examine_to_the_end(const Examine& examine, const CheckOptions& options, GlobalWatch& watch,
                              FileCheck& file) {
  try {
    return examine(watch.load_options(true));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::refused) throw;
    if (options.load.strict) file.error = error;
  }
  file.notes.emplace_back("the pickle computes a class or function instead of naming it, so it could be any");
  return examine(watch.load_options(false));
}

/// The shards that an index names are verified under their own names, if they are in a folder that is checked.
FileCheck check_whole(std::string name, const Examine& examine, const CheckOptions& options, bool is_in_folder) {
  FileCheck file{std::move(name)};
  GlobalWatch watch(options);
  recording_failure(file, [&] {
    const Checkpoint checkpoint = examine_to_the_end(examine, options, watch, file);
    watch.add(checkpoint.globals());
    file.format = checkpoint.format();
    file.wrappers.assign(checkpoint.wrappers().begin(), checkpoint.wrappers().end());
    file.protocol = structure_of(checkpoint).protocol();
    file.notes.insert(file.notes.end(), checkpoint.notes().begin(), checkpoint.notes().end());
    Budget budget = EntryPoint::budget(checkpoint.limits());
    take_census(structure_of(checkpoint), budget, file);
    if (!is_in_folder || file.format != Format::shards) file.verified_crcs = checkpoint.verify();
  });
  watch.report_to(file);
  return file;
}

/// `input` is a buffer or a reader, and `stored_size` tells how much of the file it has come from.
template <class FormatInput>
void check_pickles(const FormatInput& input, const std::string& name, const std::function<std::uint64_t()>& stored_size,
                   const CheckOptions& options, const Report& report) {
  GlobalWatch watch(options);
  Registry classes = options.load.classes != nullptr ? *options.load.classes : Registry();
  pytorch::add_classes(classes);
  LoadOptions loading = watch.load_options(options.load.strict);
  loading.classes = &classes;
  Budget budget = EntryPoint::budget(options.load.limits, stored_size);

  std::uint64_t number = 1;
  const auto next_file = [&] { return FileCheck{fmt::format("{}#{}", name, number), Format::pickle}; };
  bool is_reporting = false;
  const auto visit = [&](const Pickle& pickle) {
    FileCheck file = next_file();
    budget.work().spend(price::report_row);
    for (const Global global : pickle.document.globals()) {
      budget.work().spend(price::matched_key + global.module().size() + global.name().size());
    }
    file.protocol = pickle.document.protocol();
    watch.add(pickle.document.globals());
    recording_failure(file, [&] { take_census(pickle.document, budget, file); });
    watch.report_to(file);
    ++number;
    is_reporting = true;
    report(file);
    is_reporting = false;
  };
  try {
    load_each(input, visit, options.memo, loading);
    if (number == 1) throw Error(ErrorCode::empty, "the input is empty");
  } catch (const Error& error) {
    if (is_reporting) throw;
    FileCheck file = next_file();
    file.error = error;
    watch.report_to(file);
    report(file);
  }
}

/// Adds one file to the report: as a whole, as its pickles, or as skipped.
void check_file(const std::string& name, const std::function<Source()>& open, const Examine& examine,
                const CheckOptions& options, bool is_in_folder, CheckReport& report) {
  FileCheck unopened{name};
  Source source;
  recording_failure(unopened, [&] { source = open(); });
  const bool may_skip = is_in_folder && !is_named_as_data(name);
  if (unopened.error && may_skip) return report.skipped.push_back({name, unopened.error->message()});
  if (unopened.error) return report.files.push_back(std::move(unopened));

  FileCheck file = check_whole(name, examine, options, is_in_folder);
  if (file.format == Format::other) {
    Budget budget = EntryPoint::budget(options.load.limits.for_input(source.size()));
    Appearance appearance = appearance_of(source, budget);
    if (appearance.is_stranger && may_skip) {
      const bool is_named = file.error->code() == ErrorCode::unsupported || file.error->code() == ErrorCode::empty;
      return report.skipped.push_back(
          {name, is_named ? file.error->message() : "it is no pickle, array or checkpoint"});
    }
    file.format = appearance.format;
    file.wrappers = std::move(appearance.wrappers);
  }
  if (!options.each || (file.format != Format::pickle && file.format != Format::joblib)) {
    return report.files.push_back(std::move(file));
  }
  std::vector<std::string> outside;
  Buffer pickles;
  try {
    pickles = unpack(source, options.load.limits, &outside).read_all();
  } catch (const Error&) {
    return report.files.push_back(std::move(file));  // which has failed for the same reason
  }
  CheckOptions fixed = options;
  fixed.load.limits = options.load.limits.for_input(source.size());
  check_pickles(
      pickles, name, [&] { return source.size(); }, fixed,
      [&](const FileCheck& pickle) {
        report.files.push_back(pickle);
        report.files.back().wrappers = file.wrappers;
      });
  std::ranges::move(outside, std::back_inserter(report.files.back().notes));
}

std::uint64_t size_if_readable(const Folder& folder, const std::string& name) {
  try {
    return folder.open(name).size();
  } catch (const Error&) {
    return 0;
  }
}

/// An index whose shards are gone does no harm beside a whole file, which loaders take first.
void excuse_stale_index(FileCheck& file, const Folder& folder, const std::string& name, const CheckOptions& options) {
  if (file.is_ok() || file.format != Format::shards || file.error->code() != ErrorCode::io) return;
  try {
    const std::size_t slash = name.rfind('/');
    const Folder parent = folder.subfolder(name.substr(0, slash == std::string::npos ? 0 : slash));
    if (pytorch::open(parent, {.limits = options.load.limits}).format() == Format::shards) return;
  } catch (const Error&) {
    return;
  }
  file.notes.push_back(fmt::format("the index is stale, and the folder opens without it: {}", file.error->message()));
  if (file.refused.empty()) file.error.reset();
}

CheckReport check_folder(const std::filesystem::path& path, const CheckOptions& options) {
  const Folder folder = Folder::directory(path, options.access);
  FileCheck itself{utf8_of(path)};
  std::vector<std::string> names;
  recording_failure(itself, [&] { names = folder.names(); });
  std::vector<std::uint64_t> sizes;
  std::uint64_t total = 0;
  for (const std::string& name : names) total += sizes.emplace_back(size_if_readable(folder, name));

  const bool has_hooks = options.load.classes != nullptr || options.load.find_class || options.load.persistent_load;
  const std::string prefix = itself.file.ends_with('/') ? itself.file : itself.file + '/';
  std::vector<CheckReport> parts(names.size());
  Crew crew(has_hooks ? 1 : options.threads, total, options.progress);
  crew.run(names.size(), [&](std::size_t i) {
    check_file(
        prefix + names[i], [&] { return folder.open(names[i]); },
        [&](const LoadOptions& loading) { return open_to_examine(folder, names[i], loading); }, options, true,
        parts[i]);
    for (FileCheck& file : parts[i].files) excuse_stale_index(file, folder, names[i], options);
    crew.advance(sizes[i]);
  });

  CheckReport report;
  for (CheckReport& part : parts) {
    std::ranges::move(part.files, std::back_inserter(report.files));
    std::ranges::move(part.skipped, std::back_inserter(report.skipped));
  }
  if (report.files.empty()) {
    if (itself.is_ok()) itself.error = Error(ErrorCode::not_found, "the folder holds no pickle, array or checkpoint");
    report.files.push_back(std::move(itself));
  }
  return report;
}

}  // namespace
}  // namespace brine::detail

namespace brine::pytorch {

CheckReport check(const std::filesystem::path& path, const CheckOptions& options) {
  std::error_code reported_on_opening;
  if (std::filesystem::is_directory(path, reported_on_opening)) return detail::check_folder(path, options);
  CheckReport report;
  Source source;  // opened once, since it may be a pipe
  detail::check_file(
      detail::utf8_of(path), [&] { return source = Source::file(path, options.access); },
      [&](const LoadOptions& loading) { return detail::open_to_examine(source, loading); }, options, false, report);
  return report;
}

CheckReport check(const Source& source, const CheckOptions& options, const OpenSibling& siblings) {
  const auto examine_source = [&](const LoadOptions& loading) {
    if (!siblings) return detail::open_to_examine(source, loading);
    const Folder folder([&](std::string_view name) { return name == "-" ? source : siblings(name); });
    return detail::open_to_examine(folder, "-", loading);
  };
  CheckReport report;
  detail::check_file(
      source.path().empty() ? "-" : detail::utf8_of(source.path()), [&] { return source; }, examine_source, options,
      false, report);
  return report;
}

void check_each(const Reader& input, const std::function<void(const FileCheck&)>& report, const CheckOptions& options) {
  std::uint64_t size = 0;
  const Reader counted = [&](std::span<std::byte> buffer) {
    const std::size_t count = input(buffer);
    size += count;
    return count;
  };
  detail::check_pickles(counted, "-", [&] { return size; }, options, report);
}

}  // namespace brine::pytorch
