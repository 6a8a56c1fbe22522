#pragma once

#include <brine/internal/unwrap.hpp>

#include <map>

namespace brine::detail {

/// Serves the arrays of joblib before 0.10, each of which lies in a file beside the pickle.
class SideFiles {
 public:
  /// All three must outlive it.
  SideFiles(const LoadOptions& options, Budget& budget, const FileContext& context) noexcept
      : options_(options), budget_(budget), context_(context) {}

  /// The options for the pickle, valid while this lives.
  [[nodiscard]] LoadOptions options();
  /// The pickles of the arrays of objects.
  [[nodiscard]] std::vector<Document> take_pickles() noexcept { return std::move(pickles_); }

 private:
  Value array_of(Object wrapper, Builder& builder);
  Value read(const std::string& name, Builder& builder);

  const LoadOptions& options_;
  Budget& budget_;
  const FileContext& context_;
  std::map<std::string, Value> contents_;  // a file that is named again is not read again
  std::vector<Document> pickles_;
};

}  // namespace brine::detail
