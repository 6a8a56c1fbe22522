#pragma once

#include <brine/pytorch/check.hpp>

#include <string>
#include <vector>

namespace brine::detail {

/// Lets every global through a load, and keeps those that strict mode would have refused.
class GlobalWatch {
 public:
  /// It borrows the options.
  explicit GlobalWatch(const pytorch::CheckOptions& options) noexcept : options_(options) {}

  /// With `strict`, a load still refuses a class that the pickle computes. The result borrows this object.
  [[nodiscard]] LoadOptions load_options(bool strict);
  /// Adds the globals of a load that ended well, which alone tells of the registered ones.
  void add(std::span<const Global> globals);
  /// Moves what was seen into the report, and fails it if there is something to refuse.
  void report_to(pytorch::FileCheck& file);

 private:
  [[nodiscard]] bool is_allowed(Global global, const std::string& full_name) const;

  const pytorch::CheckOptions& options_;
  std::vector<std::string> asked_;
  std::vector<std::string> listed_;
  std::vector<std::string> unknown_;
};

}  // namespace brine::detail
