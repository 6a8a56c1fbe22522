#pragma once

#include <brine/value.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace brine::detail {

/// What became of values that a copy could not keep as they were, by their class.
class Changes {
 public:
  /// `outcome` is a literal, such as "written as a dict".
  void add(const char* outcome, Value original);
  /// A sentence for each outcome.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  std::map<std::string_view, std::set<std::string>> classes_;
  std::set<std::pair<const char*, const void*>> seen_;  // outcomes and classes, so that a name is spelled once
};

}  // namespace brine::detail
