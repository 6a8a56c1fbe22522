#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace brine::detail {

/// A Perl-style regular expression whose failures are `Error`s.
class NamePattern {
 public:
  explicit NamePattern(std::string_view pattern);

  [[nodiscard]] bool is_in(const std::string& name) const;
  [[nodiscard]] std::string replace(const std::string& name, const std::string& replacement) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace brine::detail
