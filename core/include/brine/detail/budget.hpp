#pragma once

#include <brine/detail/compiler.hpp>
#include <brine/detail/prices.hpp>
#include <brine/limits.hpp>

#include <cstdint>
#include <functional>

namespace brine::detail {

/// `total + count * each`, or the largest number if that overflows.
[[nodiscard]] constexpr std::uint64_t add_saturating(std::uint64_t total, std::uint64_t count,
                                                     std::uint64_t each = 1) noexcept {
  std::uint64_t sum = 0;
  return multiply_overflows(count, each, sum) || add_overflows(sum, total, sum) ? UINT64_MAX : sum;
}

/// Names one of the limits, as `&Limits::work`.
using Limit = Allowance Limits::*;

/// Throws the error that names the limit and says how to raise it.
[[noreturn]] void fail_over_limit(Limit limit, std::uint64_t allowed);

/// Checks one amount against a limit. Limits that went through `for_input` need no input size.
inline void check_limit(Limit limit, const Limits& limits, std::uint64_t amount, std::uint64_t input_size = 0) {
  const std::uint64_t allowed = (limits.*limit).for_input(input_size);
  if (amount > allowed) fail_over_limit(limit, allowed);
}

#ifdef BRINE_COST_LEDGER
/// All that this thread's accounts were charged, which the fuzzers hold against what it really used.
struct CostLedger {
  std::uint64_t work;
  std::uint64_t bytes;
  std::uint64_t windows;  ///< Bytes that decompressors reserved. They touch only as many as they unpack.
};
inline constinit thread_local CostLedger cost_ledger{};
#endif

/// A running total held against one limit. Only a `Budget` has any.
class Account {
 public:
  Account(const Account&) = delete;
  Account& operator=(const Account&) = delete;

  void spend(std::uint64_t amount) {
    if (amount > allowed_ - spent_) [[unlikely]] {
      extend_by(amount);
    }
    spent_ += amount;
#ifdef BRINE_COST_LEDGER
    (limit_ == &Limits::work ? cost_ledger.work : cost_ledger.bytes) += amount;
#endif
  }
  void spend(std::uint64_t count, std::uint64_t price) { spend(add_saturating(0, count, price)); }
  /// Pays for looking at this many values.
  void spend_nodes(std::uint64_t count = 1) { spend(count, price::node); }
  void refund(std::uint64_t amount) noexcept { spent_ -= amount; }
  [[nodiscard]] std::uint64_t spent() const noexcept { return spent_; }
  [[nodiscard]] std::uint64_t left() const;

 private:
  friend class Budget;
  /// The input's size may be costly to learn or still growing, so it is asked for only when the account runs out.
  Account(Limit limit, const Limits& limits, const std::function<std::uint64_t()>& input_size) noexcept
      : limit_(limit), allowance_(limits.*limit), allowed_(allowance_.floor), input_size_(input_size) {}
  void extend_by(std::uint64_t amount);
  /// Takes on what others have spent, and returns it.
  std::uint64_t start_at(std::uint64_t spent) noexcept;

  Limit limit_;
  Allowance allowance_;
  std::uint64_t allowed_;
  std::uint64_t spent_ = 0;
  const std::function<std::uint64_t()>& input_size_;
};

/// All that one operation may spend. A public function makes it, through `EntryPoint`, and everything below borrows it.
class Budget {
 public:
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget();

  [[nodiscard]] const Limits& limits() const noexcept { return limits_; }
  [[nodiscard]] Account& work() noexcept { return work_; }
  [[nodiscard]] Account& memory() noexcept { return memory_; }
  [[nodiscard]] Account& output() noexcept { return output_; }
  [[nodiscard]] Account& decompressed() noexcept { return decompressed_; }

 private:
  friend class EntryPoint;
  Budget(const Limits& limits, std::function<std::uint64_t()> input_size) noexcept;

  Limits limits_;
  std::function<std::uint64_t()> input_size_;
  Account work_{&Limits::work, limits_, input_size_};
  Account memory_{&Limits::memory, limits_, input_size_};
  Account output_{&Limits::output, limits_, input_size_};
  Account decompressed_{&Limits::decompressed, limits_, input_size_};
  // What `Limits::total` held at the start.
  std::uint64_t earlier_work_ = 0;
  std::uint64_t earlier_decompressed_ = 0;
};

}  // namespace brine::detail
