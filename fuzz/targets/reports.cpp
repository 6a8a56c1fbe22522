// What `brine check`, `stats` and `diff` say about a file.

#include <brine/internal/crc32.hpp>
#include <brine/pytorch/check.hpp>
#include <brine/pytorch/convert_file.hpp>
#include <brine/pytorch/diff.hpp>
#include <brine/pytorch/stats.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/text_checks.hpp"
#include "targets/checks.hpp"
#include "targets/cost.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

using pytorch::Checkpoint;

Checkpoint open_small(Buffer file) { return pytorch::open(std::move(file), {.limits = small_limits}); }

void require_json(const std::string& report) {
  require(test::JsonGrammar::accepts(report), "a report is JSON", report);
}

/// Returns whether the file passes as a whole.
bool check_input(ByteSpan input, std::size_t choice) {
  pytorch::CheckOptions options{.load = {.strict = choice % 2 == 0, .limits = small_limits}, .each = choice % 5 == 0};
  if (choice % 3 == 0) options.allow = {"m.*", "__main__.A"};
  const auto print = [](const pytorch::FileCheck& file) { require_json(to_json(file)); };
  if (choice % 11 == 0) {
    pytorch::check_each(reader_of(input, 64), print, options);
    return false;
  }
  const pytorch::CheckReport report = pytorch::check(Source(Buffer::borrow(input)), options);
  std::ranges::for_each(report.files, print);
  return report.is_ok() && !options.each;
}

void compare_with_elements(const pytorch::TensorStats& figures, const pytorch::Tensor& tensor) {
  const DTypeKind kind = kind_of(tensor.dtype());
  if (kind == DTypeKind::complex || tensor.layout() == pytorch::Layout::nested || tensor.element_count() > 1024) return;
  const std::vector<double> numbers = tensor.to_vector<double>();
  allow_for_bytes(numbers.size() * sizeof(double));
  const auto count = [&](auto test) { return static_cast<std::uint64_t>(std::ranges::count_if(numbers, test)); };
  require(figures.count == numbers.size() && figures.nan == count([](double x) { return std::isnan(x); }) &&
              figures.inf == count([](double x) { return std::isinf(x); }) &&
              figures.zeros == count([](double x) { return x == 0; }),
          "statistics count the elements that a read gives", figures.name);
}

void take_statistics(const Checkpoint& checkpoint, std::size_t bins) {
  const pytorch::StateDict tensors = checkpoint.state_dict(pytorch::Listing::all);
  const auto all = pytorch::stats(tensors, checkpoint.limits(), {.threads = 1, .bins = bins});
  require_json(pytorch::to_json(all));
  for (const pytorch::TensorStats& figures : all) {
    if (figures.unreadable) continue;
    attempt([&] { compare_with_elements(figures, tensors.at(figures.name)); });
    if (!figures.finite || bins == 0) continue;
    const std::vector<std::uint64_t>& histogram = figures.finite->histogram;
    require(std::reduce(histogram.begin(), histogram.end()) == figures.count - figures.nan - figures.inf,
            "a histogram holds every finite element", figures.name);
  }
}

/// A file that is much like the input: with one byte changed, converted, or what follows its end.
Checkpoint relative_of(ByteSpan input, const Checkpoint& checkpoint, std::size_t choice) {
  if (checkpoint.trailing_bytes() > 1) return open_small(checkpoint.rest().read_all());
  std::string file;
  if (choice % 3 == 0) {
    pytorch::ConvertOptions options{.load = {.limits = small_limits}, .format = Format::pytorch_zip};
    options.save.dtype = DType::bfloat16;
    pytorch::convert_file(Source(Buffer::borrow(input)), [&](ByteSpan bytes) { file += chars_of(bytes); }, options);
  } else {
    file = chars_of(input);
    char& byte = file[choice / 8 % file.size()];
    byte = static_cast<char>(byte ^ (1 << choice % 8));
  }
  return open_small(std::move(file));
}

void compare_files(ByteSpan input, const Checkpoint& checkpoint, std::size_t choice) {
  pytorch::DiffOptions options{.tensors_only = choice % 13 == 0, .threads = 1};
  if (choice % 4 == 0) options.tolerance = {.absolute = 0.01, .relative = 0.01};
  if (choice % 5 == 0) options.listing = pytorch::Listing::all;
  if (choice % 7 == 0) options.selection = {.strip_prefixes = {"model."}, .includes = {"[a-r0]"}, .excludes = {"x$"}};
  attempt([&] {
    const pytorch::DiffReport report = diff(checkpoint, open_small(Buffer::borrow(input)), options);
    require(!report.has_differences(), "no file differs from itself", to_json(report));
  });
  const Checkpoint relative = relative_of(input, checkpoint, choice);
  require_json(to_json(choice % 17 == 0 ? diff(checkpoint.state_dict(), relative.state_dict(), small_limits, options)
                                        : diff(checkpoint, relative, options)));
}

}  // namespace

void reports(ByteSpan input) {
  const std::size_t choice = detail::crc32(input);
  bool has_passed = false;
  attempt([&] { has_passed = check_input(input, choice); });

  std::optional<Checkpoint> checkpoint;
  const std::optional<Error> error = attempt([&] { checkpoint = open_small(Buffer::borrow(input)); });
  require(!error || !has_passed, "a file that passes its check opens", error ? error->what() : "");
  if (!checkpoint) return;
  attempt([&] { take_statistics(*checkpoint, choice % 3 * 4); });
  attempt([&] { compare_files(input, *checkpoint, choice / 16); });
}

}  // namespace brine::fuzz
