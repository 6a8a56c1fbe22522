#pragma once

#include <brine/detail/budget.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace brine::tables::detail {

using brine::detail::Account;
using brine::detail::Budget;
using brine::detail::fail;
namespace price = brine::detail::price;

class ZoneRules;

/// How deeply types and arrays may nest. Code that follows them recurses, and this bounds it whatever the limits are.
/// Twice as much is still within what Arrow's own readers take.
inline constexpr std::size_t max_depth = 24;

/// What all steps of reading one table share.
class Context {
 public:
  explicit Context(Budget& budget) noexcept : budget_(budget) {}

  [[nodiscard]] Budget& budget() const noexcept { return budget_; }
  [[nodiscard]] Account& work() const noexcept { return budget_.work(); }
  /// Pays for making and keeping this many items.
  void hold(std::uint64_t count, std::uint64_t bytes_each = 1) const {
    budget_.memory().spend(count, bytes_each);
    budget_.work().spend(count, bytes_each);
  }
  /// Zeros, paid for.
  [[nodiscard]] std::vector<std::byte> allocate(std::uint64_t count, std::uint64_t bytes_each = 1) const {
    hold(count, bytes_each);
    return std::vector<std::byte>(brine::detail::to_size(count, bytes_each));
  }

  /// Says how the column at hand differs from what the file holds, in words that follow its name.
  void remark(std::string text) {
    hold(sizeof(std::string) + text.size());
    remarks_.push_back(std::move(text));
  }
  [[nodiscard]] std::vector<std::string> take_remarks() noexcept { return std::move(remarks_); }

  /// The zones that have been looked for, by name. Those that were not found are null.
  using Zones = std::map<std::string, std::shared_ptr<const ZoneRules>, std::less<>>;
  [[nodiscard]] Zones& zones() noexcept { return zones_; }

  /// One level of nesting, for as long as it lives.
  class Level {
   public:
    explicit Level(Context& context) : depth_(context.depth_) {
      if (depth_ == max_depth) fail(ErrorCode::unsupported, "it is nested more than {} levels deep", max_depth);
      context.hold(price::table_part);
      ++depth_;
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    std::size_t& depth_;
  };
  [[nodiscard]] bool can_descend() const noexcept { return depth_ + 1 < max_depth; }

 private:
  Budget& budget_;
  std::vector<std::string> remarks_;
  Zones zones_;
  std::size_t depth_ = 0;
};

/// Runs `action`, and returns the error that stopped it. A limit that is passed ends the whole operation instead.
template <class Action>
std::optional<Error> attempt(const Context& context, Action&& action) {  // NOLINT(misc-no-recursion): see max_depth
  try {
    action();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    context.work().spend(price::exception);
    context.hold(error.message().size(), 2);
    return error;
  }
}

}  // namespace brine::tables::detail
