#include "tables/arrow/yearly_rule.hpp"

#include <brine/internal/fail.hpp>

#include <charconv>
#include <chrono>

#include "tables/arrow/types.hpp"

namespace brine::tables::detail {
namespace {

constexpr std::int64_t seconds_per_hour = 3600;

class RuleText {
 public:
  explicit RuleText(std::string_view text) noexcept : rest_(text) {}

  [[nodiscard]] bool is_at(char letter) const noexcept { return rest_.starts_with(letter); }
  [[nodiscard]] bool has_ended() const noexcept { return rest_.empty(); }
  static void require(bool is_sound) {
    if (!is_sound) brine::detail::fail(ErrorCode::malformed, "this is no rule of a time zone");
  }

  void skip_name() {
    const std::size_t end = take('<') ? rest_.find('>') + 1 : rest_.find_first_of("+-,0123456789");
    require(end != 0 && end != std::string_view::npos);
    rest_.remove_prefix(end);
  }

  /// POSIX counts westwards.
  std::int64_t offset() { return -clock(24); }

  YearlyRule::Change change() {
    YearlyRule::Change change;
    require(take(','));
    if (take('M')) {
      change.month = number(1, 12);
      require(take('.'));
      change.week = number(1, 5);
      require(take('.'));
      change.day = number(0, 6);
    } else {
      change.skips_leap_day = take('J');
      change.day = change.skips_leap_day ? number(1, 365) - 1 : number(0, 365);
    }
    change.clock = take('/') ? clock(167) : 2 * seconds_per_hour;
    return change;
  }

 private:
  bool take(char letter) noexcept {
    const bool is_there = is_at(letter);
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  unsigned number(unsigned least, unsigned most) {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    require(error == std::errc() && value >= least && value <= most);
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  std::int64_t clock(unsigned most_hours) {
    const bool is_negative = !take('+') && take('-');
    std::int64_t seconds = seconds_per_hour * number(0, most_hours);
    if (take(':')) seconds += std::int64_t{60} * number(0, 59);
    if (take(':')) seconds += number(0, 59);
    return is_negative ? -seconds : seconds;
  }

  std::string_view rest_;
};

/// In seconds since 1970, by the clock that runs until the change.
std::int64_t time_of_change(const YearlyRule::Change& change, std::chrono::year in) noexcept {
  using namespace std::chrono;
  sys_days date(in / January / 1);
  if (change.month == 0) {
    date += days(change.day + (change.skips_leap_day && in.is_leap() && change.day >= 31 + 28 ? 1 : 0));
  } else if (change.week == 5) {
    date = sys_days(in / month(change.month) / weekday(change.day)[last]);
  } else {
    date = sys_days(in / month(change.month) / weekday(change.day)[change.week]);
  }
  return date.time_since_epoch().count() * seconds_per_day + change.clock;
}

}  // namespace

YearlyRule::YearlyRule(std::string_view text) {
  RuleText input(text);
  input.skip_name();
  standard_ = input.offset();
  if (input.has_ended()) return;
  input.skip_name();
  summer_ = input.is_at(',') ? standard_ + seconds_per_hour : input.offset();
  start_ = input.change();
  end_ = input.change();
  RuleText::require(input.has_ended());
}

std::int64_t YearlyRule::offset_at(std::int64_t instant) const noexcept {
  using namespace std::chrono;
  if (!summer_) return standard_;
  // The calendar repeats every 400 years, which brings any time within reach of std::chrono.
  const std::int64_t local = instant % (146'097 * seconds_per_day) + standard_;
  const year in = year_month_day(floor<days>(sys_seconds(seconds(local)))).year();
  const std::int64_t start = time_of_change(start_, in);
  const std::int64_t end = time_of_change(end_, in) - *summer_ + standard_;
  const bool is_summer = start < end ? local >= start && local < end : local >= start || local < end;
  return is_summer ? *summer_ : standard_;
}

}  // namespace brine::tables::detail
