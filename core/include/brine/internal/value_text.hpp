#pragma once

// Values as text, inside an operation that has a budget already.

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <string>
#include <string_view>

namespace brine::detail {

struct KeyText {
  std::string text;
  bool is_cut = false;
};

/// A dict key's `repr`, as JSON and tensor names spell it, up to about `most_bytes`. The rest costs nothing.
[[nodiscard]] KeyText key_text(Value key, Budget& budget, std::uint64_t most_bytes);

/// Appends the step that `at_path` takes to a child: `.name`, `[2]` or `['a key']`. A path starts with no dot.
void append_step(std::string& path, std::string_view name);
void append_step(std::string& path, Value key, Budget& budget);

/// For messages: a value too long for one is described instead. These take a small and fixed time, so need no budget.
[[nodiscard]] std::string brief_repr(Value value);
void append_brief_step(std::string& path, Value key);

/// `find_path`.
[[nodiscard]] std::optional<Value> follow_path(Value root, std::string_view path, Budget& budget);

/// `to_json` on one line, with `JsonOptions::data`.
[[nodiscard]] std::string data_json(Value value, Budget& budget);

}  // namespace brine::detail
