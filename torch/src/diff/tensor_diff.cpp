#include "diff/tensor_diff.hpp"

#include <brine/internal/fail.hpp>

#include <algorithm>
#include <map>
#include <mutex>

#include "diff/gaps.hpp"
#include "state_dict/sharing.hpp"
#include "survey/costs.hpp"
#include "survey/crew.hpp"

namespace brine::detail {
namespace {

using pytorch::Change;

bool is_nested(const Tensor& tensor) { return tensor.layout() == pytorch::Layout::nested; }

bool have_one_shape(const Tensor& a, const Tensor& b) {
  return is_nested(a) == is_nested(b) && std::ranges::equal(a.shape(), b.shape());
}

/// Compares distinct pairs of tensors.
class Comparison {
 public:
  Comparison(Budget& budget, const pytorch::DiffOptions& options) noexcept : budget_(budget), options_(options) {}

  /// Pays for a pair, and returns the number under which `tell` will have it.
  std::size_t add(const Tensor& a, const Tensor& b, std::string_view name) {
    budget_.work().spend(a.shape().size() + b.shape().size(), price::listed_dimension);
    const auto [known, is_new] = numbers_.try_emplace({TieKey(a), TieKey(b)}, pairs_.size());
    if (!is_new) return known->second;
    Pair& pair = pairs_.emplace_back(Pair{name, a, b, no_gaps()});
    if (!options_.tolerance && a.dtype_name() != b.dtype_name()) pair.kind = Change::Kind::dtype;
    guarded(pair, [&] { plan(pair); });
    return known->second;
  }

  void run() {
    Crew crew(options_.threads, bytes_, options_.progress);
    crew.run(shares_.size(), [&](std::size_t i) {
      Pair& pair = pairs_[shares_[i].pair];
      guarded(pair, [&] {
        const Gaps gaps = compare(shares_[i], crew);
        const std::scoped_lock lock(mutex_);
        pair.gaps.join(gaps);
      });
    });
  }

  void tell(std::size_t number, const std::string& name, pytorch::DiffReport& report) const {
    const Pair& pair = pairs_[number];
    if (pair.kind || (!pair.failure && pair.gaps.has_differences())) {
      Change change{name, pair.kind.value_or(Change::Kind::elements), type_text(pair.a), type_text(pair.b)};
      if (!pair.failure) pair.gaps.describe(change);
      report.changed.push_back(std::move(change));
    } else if (pair.failure) {
      report.not_compared.push_back({name, *pair.failure});
    } else {
      ++report.same_tensors;
    }
  }

 private:
  struct Pair {
    std::string_view name;
    Tensor a;  // or the first components whose shapes differ
    Tensor b;
    Gaps gaps;
    std::optional<Change::Kind> kind{};  ///< What the descriptions alone show.
    std::optional<Error> failure{};
  };
  /// What one thread reads at a time.
  struct Share {
    std::size_t pair;
    Tensor a;
    Tensor b;
    ElementRange range;
    bool are_sparse;
  };

  [[nodiscard]] Gaps no_gaps() const { return Gaps(options_.tolerance.value_or(pytorch::Tolerance())); }

  template <class Action>
  void guarded(Pair& pair, Action action) {
    try {
      action();
    } catch (const Error& error) {
      if (!concerns_one_tensor(error)) throw error.within({.tensor = std::string(pair.name)});
      const std::scoped_lock lock(mutex_);
      if (!pair.failure) pair.failure = error;
    }
  }

  void plan(Pair& pair) {
    if (!have_one_shape(pair.a, pair.b)) {
      pair.kind = Change::Kind::shape;
      return;
    }
    if (pair.a.is_meta() || pair.b.is_meta()) {
      if (!pair.kind && pair.a.is_meta() != pair.b.is_meta()) pair.kind = Change::Kind::elements;
      return;
    }
    const std::vector<Tensor> a = paid_parts(pair.a, budget_);
    const std::vector<Tensor> b = paid_parts(pair.b, budget_);
    if (const auto [left, right] = std::ranges::mismatch(a, b, have_one_shape); left != a.end() && right != b.end()) {
      pair = {pair.name, *left, *right, no_gaps(), Change::Kind::shape};
      return;
    }
    for (std::size_t i = 0; i < std::min(a.size(), b.size()) && !pair.failure; ++i) plan_part(pair, a[i], b[i]);
  }

  void plan_part(Pair& pair, const Tensor& a, const Tensor& b) {
    const bool are_sparse = is_readable_sparse(a) && is_readable_sparse(b);
    if (!are_sparse) pair.failure = a.why_unreadable() ? a.why_unreadable() : b.why_unreadable();
    if (pair.failure) return;
    if (a.dtype() != b.dtype() &&
        (kind_of(a.dtype()) == DTypeKind::opaque || kind_of(b.dtype()) == DTypeKind::opaque)) {
      pair.kind = Change::Kind::dtype;
      return;
    }
    pay_for_elements(a, budget_, are_sparse);
    pay_for_elements(b, budget_, are_sparse);
    for (const ElementRange range : shares_of(a.element_count(), has_random_access(a) && has_random_access(b))) {
      shares_.push_back({pairs_.size() - 1, a, b, range, are_sparse});
    }
    bytes_ = add_saturating(bytes_, are_sparse ? stored_cost(a) : a.size_bytes(value_dtype(a)));
  }

  Gaps compare(Share share, Crew& crew) const {
    Gaps gaps = no_gaps();
    if (share.are_sparse) {
      const std::vector<ElementRange> stored = stored_ranges({share.a, share.b});
      crew.advance(stored_cost(share.a));
      share.a = gather_ranges(share.a, stored);
      share.b = gather_ranges(share.b, stored);
      gaps.add_equal(share.range.count - share.a.element_count());
      share.range = {0, share.a.element_count()};
    }
    PieceReader a(share.a, share.range);
    PieceReader b(share.b, share.range);
    const std::uint64_t step = std::max(a.piece_size(), b.piece_size());
    for (std::uint64_t done = 0; done < share.range.count; done += step) {
      const ElementRange piece{share.range.first + done, std::min(step, share.range.count - done)};
      const ByteSpan left = a.read(piece);
      gaps.add(left, a.dtype(), b.read(piece), b.dtype());
      if (!share.are_sparse) crew.advance(left.size());
    }
    return gaps;
  }

  Budget& budget_;
  const pytorch::DiffOptions& options_;
  std::map<std::pair<TieKey, TieKey>, std::size_t> numbers_;
  std::vector<Pair> pairs_;
  std::vector<Share> shares_;
  std::uint64_t bytes_ = 0;
  std::mutex mutex_;  // for the pairs' gaps and failures
};

}  // namespace

std::string type_text(const Tensor& tensor) {
  const char* const adjective = is_nested(tensor) ? "nested " : tensor.is_meta() ? "meta " : "";
  return fmt::format("{}{} {}", adjective, tensor.dtype_name().substr(0, 64), dims_text(tensor.shape()));
}

void diff_tensors(const pytorch::StateDict& a, const pytorch::StateDict& b, const pytorch::DiffOptions& options,
                  Budget& budget, pytorch::DiffReport& report) {
  // All the cost is counted before any is spent, so that a refusal is quick.
  Comparison comparison(budget, options);
  std::vector<std::pair<const std::string*, std::size_t>> shared;
  for (const auto& [name, tensor] : a) {
    budget.work().spend(price::report_row + name.size());
    if (const std::optional<Tensor> other = b.find(name)) {
      shared.emplace_back(&name, comparison.add(tensor, *other, name));
    } else {
      report.only_in_a.push_back(name);
    }
  }
  for (const pytorch::NamedTensor& entry : b) {
    budget.work().spend(price::report_row + entry.name.size());
    if (!a.contains(entry.name)) report.only_in_b.push_back(entry.name);
  }
  comparison.run();
  for (const auto& [name, number] : shared) comparison.tell(number, *name, report);
}

}  // namespace brine::detail
