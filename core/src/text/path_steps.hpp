#pragma once

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <string>
#include <vector>

namespace brine::text {

/// One step of a path: where a name, an index or the text in brackets leads from a value.
class PathSteps {
 public:
  explicit PathSteps(detail::Budget& budget) noexcept : budget_(budget) {}

  /// The likeliest first. A name can mean both a part of what was saved and a part of what that stands for.
  [[nodiscard]] std::vector<Value> follow(Value from, std::string_view text, bool is_bracketed);

  /// For the message when nothing is there: what there is instead.
  [[nodiscard]] static std::string hint(Value from, std::string_view text);

 private:
  std::vector<Value> by_name(Value from, std::string_view name, bool is_quoted);
  std::optional<Value> by_word(Value from, std::string_view word);
  std::optional<Value> by_index(Value from, std::int64_t index);
  std::optional<Value> by_indices(Value from, std::string_view text);
  std::optional<Value> by_repr(Value from, std::string_view text, bool with_strings);
  template <class Step>
  std::optional<Value> in_array(Value from, Step step);

  detail::Budget& budget_;
};

}  // namespace brine::text
