#pragma once

#include <brine/detail/prices.hpp>
#include <brine/error.hpp>
#include <brine/limits.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <string_view>

namespace brine::cli {

namespace price = detail::price;

/// A running total of what the command itself spends, held against a limit that is fixed for the input.
class Tally {
 public:
  Tally(std::string_view name, Allowance limit) noexcept : name_(name), allowed_(limit.floor) {}

  void set_limit(Allowance limit) noexcept { allowed_ = limit.floor; }

  void spend(std::uint64_t amount) {
    if (spent_ > allowed_ || amount > allowed_ - spent_) {
      throw Error(ErrorCode::over_limit,
                  fmt::format("what is printed passes the {0} limit of {1}; if you trust the input, raise "
                              "the '{0}' limit (--limit {0}=N)",
                              name_, allowed_));
    }
    spent_ += amount;
  }

 private:
  std::string_view name_;
  std::uint64_t spent_ = 0;
  std::uint64_t allowed_;
};

/// Pays for one step of the command's own, as a function of the library would. `limits` are fixed for the input.
inline void spend_work(const Limits& limits, std::uint64_t amount) {
  Tally("work", limits.work).spend(limits.total != nullptr ? limits.total->work += amount : amount);
}

}  // namespace brine::cli
