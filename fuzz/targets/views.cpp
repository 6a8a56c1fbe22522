// Printing, paths, typed views and conversions, on whatever loads.

#include <brine/text.hpp>

#include "support/text_checks.hpp"
#include "targets/checks.hpp"
#include "targets/targets.hpp"
#include "targets/typed.hpp"

namespace brine::fuzz {
namespace {

void print(Value root, std::size_t choice) {
  attempt([&] {
    const PrettyOptions options{.width = choice % 90, .full = choice % 3 == 0, .limits = small_limits};
    const std::string text = choice % 4 == 0 ? repr(root, small_limits) : pretty(root, options);
    require(test::is_plain_text(text), "a printed value is safe for a terminal", text);
  });
  attempt([&] {
    const std::string text = to_json(root, {.indent = choice % 2, .limits = small_limits});
    require(test::JsonGrammar::accepts(text), "JSON is valid", text);
    if (choice % 8 != 0) return;
    // A graph keeps two surrogates in a row apart by leaving the second unescaped, which is not UTF-8.
    const std::string graph = to_graph_json(root, small_limits);
    require(graph.find('\xED') != graph.npos || test::JsonGrammar::accepts(graph), "a graph is JSON", graph);
  });
}

void look_inside(Value value, Value key) {
  for (const Entry attribute : value.attrs()) {
    if (const std::optional<Str> name = attribute.key.get_if<Str>()) {
      require(value.find_attr(name->view()).has_value(), "a listed attribute is found", name->view());
    }
  }
  static_cast<void>(value.size());
  static_cast<void>(value[key]);
}

void follow(Value root, std::string_view path) {
  try {
    static_cast<void>(at_path(root, path));
  } catch (const Error& error) {
    require(test::is_plain_text(error.what()), "an error is plain text", error.what());
  }
}

}  // namespace

void views(ByteSpan input) {
  const std::optional<Document> document = try_load(input);
  if (!document) return;
  print(document->root(), input.size());
  // What follows the pickle is a path into it.
  if (document->bytes_read() < input.size()) follow(document->root(), chars_of(input).substr(document->bytes_read()));

  const std::vector<Value> values = values_in(document->root(), 48);
  for (const Value value : values) attempt([&] { read_through_view(value, small_limits); });
  // Most of these fail, and throwing is slow under the sanitizers, so each input tries only a few.
  for (std::size_t i = 0; i < 3; ++i) {
    const Value value = values[i == 2 ? input.size() % values.size() : 0];
    attempt([&] { conversions()[(input.size() + i) % conversions().size()](value, small_limits); });
  }
  attempt([&] { look_inside(values.front(), values[input.size() % values.size()]); });
}

}  // namespace brine::fuzz
