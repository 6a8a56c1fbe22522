#include <brine/detail/budget.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace brine {
namespace {

struct NamedLimit {
  detail::Limit limit;
  std::string_view name;
  std::string_view unit;
};

constexpr std::array<NamedLimit, 11> named_limits{{
    {&Limits::memory, "memory", "bytes of memory"},
    {&Limits::decompressed, "decompressed", "bytes of decompressed data"},
    {&Limits::work, "work", "units of work"},
    {&Limits::dense_size, "dense_size", "bytes for a tensor's dense form"},
    {&Limits::output, "output", "bytes of output"},
    {&Limits::names, "names", "tensor names"},
    {&Limits::name_length, "name_length", "bytes in a tensor name"},
    {&Limits::integer_digits, "integer_digits", "decimal digits in an integer"},
    {&Limits::rank, "rank", "dimensions"},
    {&Limits::nesting, "nesting", "further levels of pickles inside pickles"},
    {&Limits::depth, "depth", "levels of nested values"},
}};
static_assert(offsetof(Limits, total) == named_limits.size() * sizeof(Allowance), "every limit needs a name");

}  // namespace

std::uint64_t Allowance::for_input(std::uint64_t size) const noexcept {
  return detail::add_saturating(floor, size, per_input_byte);
}

Limits Limits::preset(std::string_view name) {
  if (name == "default") return {};
  if (name == "strict") return strict();
  if (name == "none") return unlimited();
  detail::fail(ErrorCode::invalid_argument, "there are no limits named '{}'; the presets are default, strict and none",
               name);
}

void Limits::set(std::string_view name, std::uint64_t value) {
  std::string known;
  for (const NamedLimit& named : named_limits) {
    if (named.name == name) {
      this->*named.limit = value;
      return;
    }
    known.append(known.empty() ? "" : ", ").append(named.name);
  }
  detail::fail(ErrorCode::invalid_argument, "there is no limit named '{}'; the limits are {}", name, known);
}

Limits Limits::for_input(std::uint64_t size) const noexcept {
  Limits fixed = *this;
  for (const NamedLimit& named : named_limits) fixed.*named.limit = (this->*named.limit).for_input(size);
  return fixed;
}

namespace detail {

void fail_over_limit(Limit limit, std::uint64_t allowed) {
  const NamedLimit& named = *std::ranges::find(named_limits, limit, &NamedLimit::limit);
  fail(ErrorCode::over_limit,
       "the input needs more than {0} {1}; if you trust it, raise the '{2}' limit (Limits::{2}, or --limit {2}=N)",
       allowed, named.unit, named.name);
}

std::uint64_t Account::left() const {
  if (allowance_.per_input_byte == 0) return allowed_ - spent_;
  return std::max(allowed_, allowance_.for_input(input_size_())) - spent_;
}

void Account::extend_by(std::uint64_t amount) {
  allowed_ = spent_ + left();
  if (amount > allowed_ - spent_) fail_over_limit(limit_, allowed_);
}

std::uint64_t Account::start_at(std::uint64_t spent) noexcept {
  allowed_ = std::max(allowed_, spent);
  return spent_ = spent;
}

Budget::Budget(const Limits& limits, std::function<std::uint64_t()> input_size) noexcept
    : limits_(limits), input_size_(std::move(input_size)) {
  if (limits_.total == nullptr) return;
  earlier_work_ = work_.start_at(limits_.total->work);
  earlier_decompressed_ = decompressed_.start_at(limits_.total->decompressed);
}

Budget::~Budget() {
  if (limits_.total == nullptr) return;
  limits_.total->work += work_.spent() - earlier_work_;
  limits_.total->decompressed += decompressed_.spent() - earlier_decompressed_;
}

}  // namespace detail
}  // namespace brine
