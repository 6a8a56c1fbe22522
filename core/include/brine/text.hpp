#pragma once

// Prints values as text or JSON, and finds a value by its path.
// Each printer obeys the `output` and `work` limits, and one that returns a string obeys `memory` too. One that is
// given a Writer may have written a part of its output when it throws.

#include <brine/builder.hpp>

#include <fmt/core.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace brine {

/// Python's `repr`, for the built-in kinds and the standard types. Any other object reads as the call that makes it,
/// `geo.Point(x=1, y=2)`, and a container inside itself as `[...]`.
[[nodiscard]] std::string repr(Value value, const Limits& limits = {});
void repr(Value value, const Writer& output, const Limits& limits = {});

struct PrettyOptions {
  /// What does not fit in this many columns is spread over several lines.
  std::size_t width = 100;
  /// Leaves nothing out. Otherwise long containers, long strings and deep nesting are cut short, and the text says so.
  bool full = false;
  /// Asked about each object and persistent id. Text that it returns is shown in its place, escaped for a terminal.
  std::function<std::optional<std::string>(Value)> describe{};
  Limits limits{};
};

/// As `repr`, laid out for people like Python's `pprint`, in file order. Safe for a terminal; no final newline.
[[nodiscard]] std::string pretty(Value value, const PrettyOptions& options = {});
void pretty(Value value, const Writer& output, const PrettyOptions& options = {});

struct JsonOptions {
  /// Spaces for each level. With 0, all is on one line.
  std::size_t indent = 0;
  /// Asked once about each object and persistent id. A value that it makes with the builder is written in its place.
  std::function<std::optional<Value>(Value, Builder&)> replace{};
  Limits limits{};
  /// Writes the data alone. An object is written as what Python code sees in it, provided that brine knows what that is
  /// and nothing would be lost.
  bool data = false;
  /// How many threads may write long lists and dicts, or `all_cores`. Only the calling one runs `replace` and the
  /// writer.
  unsigned threads = 1;
};

/// Plain JSON, always valid, with no final newline. docs/json.md has the rules for what JSON lacks.
[[nodiscard]] std::string to_json(Value value, const JsonOptions& options = {});
void to_json(Value value, const Writer& output, const JsonOptions& options = {});

/// The lossless graph, `{"root": ..., "nodes": [...]}`, with sharing and cycles; see docs/json.md. No final newline.
[[nodiscard]] std::string to_graph_json(Value root, const Limits& limits = {});
void to_graph_json(Value root, const Writer& output, const Limits& limits = {});
/// The graph of the root, and `Document::calls` as `"calls"` if there are any.
[[nodiscard]] std::string to_graph_json(const Document& document, const Limits& limits = {});
void to_graph_json(const Document& document, const Writer& output, const Limits& limits = {});

/// The value that a path such as `config.layers[2].width` or `state['fc.bias']` leads to; an empty one gives `root`.
/// A name is a key, an index or an attribute, and may itself contain dots; see docs/json.md.
/// Throws `ErrorCode::not_found`, saying how far the path led and what was there.
[[nodiscard]] Value at_path(Value root, std::string_view path, const Limits& limits = {});
/// As `at_path`, but a path that leads nowhere is no error. One that cannot be parsed still is.
[[nodiscard]] std::optional<Value> find_path(Value root, std::string_view path, const Limits& limits = {});

/// Text from a file, made safe for a terminal: control and invisible characters become Python's escapes.
[[nodiscard]] std::string printable(std::string_view text);
/// Text from a file as a JSON string, quotes included, as `to_json` writes a str.
[[nodiscard]] std::string json_string(std::string_view text);

namespace detail {

/// Formats `repr(value)` as a string, so fill, alignment and width apply.
class ReprFormatter {
 public:
  constexpr auto parse(fmt::format_parse_context& context) {
    auto end = context.begin();
    while (end != context.end() && *end != '}') ++end;
    if (end != context.begin()) spec_ = {&*context.begin(), static_cast<std::size_t>(end - context.begin())};
    return end;
  }
  fmt::format_context::iterator format(Value value, fmt::format_context& context) const;

 private:
  std::string_view spec_;
};

}  // namespace detail
}  // namespace brine

// One by one: a partial specialisation would be ambiguous with the one for ranges in <fmt/ranges.h>.
// clang-format off
template <> struct fmt::formatter<brine::Value> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::None> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::BigInt> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Complex> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Str> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Bytes> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::ByteArray> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Tuple> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::List> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Dict> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Set> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::FrozenSet> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Global> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Object> : brine::detail::ReprFormatter {};
template <> struct fmt::formatter<brine::Persistent> : brine::detail::ReprFormatter {};
// clang-format on
