#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/pytorch/stats.hpp>

#include <map>
#include <mutex>

#include "state_dict/sharing.hpp"
#include "survey/costs.hpp"
#include "survey/crew.hpp"
#include "survey/numbers.hpp"

namespace brine::detail {
namespace {

using pytorch::Number;

constexpr std::size_t most_bins = 1U << 16U;

double real_of(Number number) {
  return std::visit([](auto held) { return static_cast<double>(held); }, number);
}

/// Order does not matter here, so a transposed matrix is read as it lies.
Tensor in_storage_order(const Tensor& tensor) {
  const TensorData& data = data_of(tensor);
  if (!data.is_plain() || data.flags.is_conj || data.flags.is_neg) return tensor;
  const auto runs = footprint_of(tensor).runs;
  if (runs.size() != 1 || runs[0].first != 1) return tensor;
  return {*data.storage, data.dtype, {static_cast<std::int64_t>(data.count)}, {1}, data.offset};
}

/// Equal steps between two finite numbers.
class Bins {
 public:
  Bins(const Moments& moments, std::size_t count)
      : counts(count), half_min_(real_of(moments.min) / 2), half_range_(real_of(moments.max) / 2 - half_min_) {}

  void add(double number, std::uint64_t times = 1) {
    if (!std::isfinite(number)) return;
    const auto size = static_cast<double>(counts.size());
    const double place = half_range_ > 0 ? (number / 2 - half_min_) / half_range_ * size : 0;
    counts[static_cast<std::size_t>(std::clamp(place, 0.0, size - 1))] += times;
  }

  std::vector<std::uint64_t> counts;

 private:
  double half_min_;  // halves, so that the range cannot overflow
  double half_range_;
};

/// The figures of distinct tensors.
class Survey {
 public:
  Survey(Budget& budget, const pytorch::StatsOptions& options) noexcept : budget_(budget), options_(options) {}

  /// Pays for a tensor, and returns the number under which `result` will have it.
  std::size_t add(const Tensor& tensor, std::string_view name) {
    const Tensor ordered = in_storage_order(tensor);
    const auto [known, is_new] = numbers_.try_emplace(TieKey(ordered), subjects_.size());
    if (!is_new) return known->second;
    subjects_.push_back({name, ordered});
    guarded(subjects_.back(), [&] { plan(ordered); });
    return known->second;
  }

  void run() {
    const std::uint64_t passes = options_.bins > 0 ? 2 : 1;
    Crew crew(options_.threads, add_saturating(0, bytes_, passes), options_.progress);
    crew.run(shares_.size(), [&](std::size_t i) { measure(shares_[i], crew); });
    // In a fixed order, so that the figures do not depend on the threads.
    for (const Share& share : shares_) subjects_[share.subject].moments.join(share.moments);
    if (options_.bins > 0) crew.run(shares_.size(), [&](std::size_t i) { count_in_bins(shares_[i], crew); });
  }

  [[nodiscard]] pytorch::TensorStats result(std::size_t number, std::string name) const {
    const Subject& subject = subjects_[number];
    if (subject.failure) return {.name = std::move(name), .unreadable = subject.failure};
    const Moments& moments = subject.moments;
    pytorch::TensorStats stats{std::move(name), moments.finite + moments.nan + moments.inf, moments.nan, moments.inf,
                               moments.zeros};
    if (moments.finite == 0) return stats;
    const auto exact = [&](Number extreme) {
      const bool was_widened = is_integral(value_dtype(subject.tensor)) && std::holds_alternative<double>(extreme);
      return was_widened ? Number(static_cast<std::int64_t>(real_of(extreme))) : extreme;
    };
    const bool is_constant = moments.min == moments.max;
    stats.finite = {exact(moments.min), exact(moments.max),
                    std::clamp(moments.mean(), real_of(moments.min), real_of(moments.max)),
                    is_constant ? 0 : moments.deviation, subject.histogram};
    return stats;
  }

 private:
  struct Subject {
    std::string_view name;
    Tensor tensor;
    Moments moments{};
    std::vector<std::uint64_t> histogram{};
    std::optional<Error> failure{};
  };
  /// What one thread reads at a time.
  struct Share {
    std::size_t subject;
    Tensor tensor;
    ElementRange range;
    Moments moments{};
  };

  template <class Action>
  void guarded(Subject& subject, Action action) {
    try {
      action();
    } catch (const Error& error) {
      if (!concerns_one_tensor(error)) throw error.within({.tensor = std::string(subject.name)});
      const std::scoped_lock lock(mutex_);
      if (!subject.failure) subject.failure = error;
    }
  }

  void plan(const Tensor& whole) {
    std::optional<Error>& failure = subjects_.back().failure;
    for (const Tensor& part : paid_parts(whole, budget_)) {
      const bool is_sparse = is_readable_sparse(part);
      if (!is_sparse) failure = part.why_unreadable();
      if (!failure && numbers_per_element(part.dtype()) == 0) {
        failure = Error(ErrorCode::unsupported, fmt::format("{} elements are bits, not numbers", part.dtype_name()));
      }
      if (failure) return;
      pay_for_elements(part, budget_, is_sparse);
      for (const ElementRange range : shares_of(part.element_count(), has_random_access(part))) {
        shares_.push_back({subjects_.size() - 1, part, range});
      }
      bytes_ = add_saturating(bytes_, is_sparse ? stored_cost(part) : part.size_bytes(value_dtype(part)));
    }
  }

  /// Passes blocks of numbers to `take`, and returns how many zeros of a sparse tensor were not among them.
  template <class Take>
  static std::uint64_t read(const Share& share, Crew& crew, Take take) {
    const bool is_sparse = is_readable_sparse(share.tensor);
    const Tensor tensor = is_sparse ? gather_ranges(share.tensor, stored_ranges({share.tensor})) : share.tensor;
    const ElementRange range = is_sparse ? ElementRange{0, tensor.element_count()} : share.range;
    PieceReader reader(tensor, range);
    for (std::uint64_t done = 0; done < range.count; done += reader.piece_size()) {
      const ByteSpan piece = reader.read({range.first + done, std::min(reader.piece_size(), range.count - done)});
      for_each_block(piece, reader.dtype(), take);
      if (!is_sparse) crew.advance(piece.size());
    }
    if (is_sparse) crew.advance(stored_cost(share.tensor));
    return share.range.count - range.count;
  }

  void measure(Share& share, Crew& crew) {
    guarded(subjects_[share.subject], [&] {
      Moments moments;
      const std::uint64_t zeros = read(share, crew, [&](auto block) { moments.join(Moments::of(block)); });
      const DType dtype = share.tensor.dtype();
      const Number zero = dtype == DType::int64    ? Number(std::int64_t{0})
                          : dtype == DType::uint64 ? Number(std::uint64_t{0})
                                                   : Number(0.0);
      moments.join(Moments::of_zeros(zeros, zero));
      share.moments = moments;
    });
  }

  void count_in_bins(const Share& share, Crew& crew) {
    Subject& subject = subjects_[share.subject];
    guarded(subject, [&] {
      Bins bins(subject.moments, options_.bins);
      bins.add(0, read(share, crew, [&](auto block) {
                 for (const auto number : block) bins.add(static_cast<double>(number));
               }));
      const std::scoped_lock lock(mutex_);
      subject.histogram.resize(options_.bins);
      std::ranges::transform(subject.histogram, bins.counts, subject.histogram.begin(), std::plus());
    });
  }

  Budget& budget_;
  const pytorch::StatsOptions& options_;
  std::map<TieKey, std::size_t> numbers_;
  std::vector<Subject> subjects_;
  std::vector<Share> shares_;
  std::uint64_t bytes_ = 0;
  std::mutex mutex_;  // for the subjects' failures and histograms
};

}  // namespace
}  // namespace brine::detail

namespace brine::pytorch {

std::vector<TensorStats> stats(const StateDict& tensors, const Limits& limits, const StatsOptions& options) {
  if (options.bins > detail::most_bins) {
    detail::fail(ErrorCode::invalid_argument, "a histogram has at most {} bins", detail::most_bins);
  }
  // All the cost is counted before any is spent, so that a refusal is quick.
  detail::Budget budget = detail::EntryPoint::budget(limits);
  detail::Survey survey(budget, options);
  std::vector<std::size_t> numbers;
  numbers.reserve(tensors.size());
  for (const auto& [name, tensor] : tensors) {
    budget.work().spend(detail::price::report_row + name.size());
    numbers.push_back(survey.add(tensor, name));
  }
  survey.run();

  std::vector<TensorStats> results;
  results.reserve(tensors.size());
  for (const NamedTensor& entry : tensors) results.push_back(survey.result(numbers[results.size()], entry.name));
  return results;
}

}  // namespace brine::pytorch
