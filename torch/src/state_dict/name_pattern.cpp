#include "state_dict/name_pattern.hpp"

#include <brine/internal/fail.hpp>

#include <boost/regex.hpp>

namespace brine::detail {

struct NamePattern::Compiled {
  /// Boost.Regex gives up on a match that backtracks without end.
  template <class Match>
  [[nodiscard]] std::invoke_result_t<Match> guarded(const std::string& name, Match match) const {
    try {
      return match();
    } catch (const std::runtime_error&) {
      throw Error(ErrorCode::over_limit,
                  fmt::format("'{}' takes too many steps to match this name; use a simpler expression", regex.str()),
                  {.tensor = name});
    }
  }

  boost::regex regex;
};

NamePattern::NamePattern(std::string_view pattern) {
  try {
    // A name is one line, whatever it holds.
    compiled_ = std::make_shared<const Compiled>(
        Compiled{boost::regex(std::string(pattern), boost::regex::perl | boost::regex::no_mod_m)});
  } catch (const std::runtime_error& error) {
    fail(ErrorCode::invalid_argument, "'{}' is not a regular expression: {}", pattern, error.what());
  }
}

bool NamePattern::is_in(const std::string& name) const {
  return compiled_->guarded(name, [&] { return boost::regex_search(name, compiled_->regex); });
}

std::string NamePattern::replace(const std::string& name, const std::string& replacement) const {
  return compiled_->guarded(name, [&] { return boost::regex_replace(name, compiled_->regex, replacement); });
}

}  // namespace brine::detail
