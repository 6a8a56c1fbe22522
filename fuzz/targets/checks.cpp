#include "targets/checks.hpp"

#include <brine/text.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_set>
#include <utility>

#include "support/text_checks.hpp"

namespace brine::fuzz {

void require(bool holds, std::string_view promise, std::string_view details) {
  if (holds) return;
  fmt::print(stderr, "BROKEN PROMISE: {}\n{}\n", promise, printable(details.substr(0, 4000)));
  std::abort();
}

void require_equal(std::string_view left, std::string_view right, std::string_view promise) {
  if (left != right) require(false, promise, fmt::format("{:.1900}  is not  {:.1900}", left, right));
}

std::optional<Error> attempt(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Error& error) {
    const std::string_view text = error.what();
    require(test::is_plain_text(text) && text.find('\n') == text.npos, "an error is one line of plain text", text);
    require(error.code() != ErrorCode::invalid_argument, "a bad file is not the caller's fault", text);
    require(error.code() != ErrorCode::hook_failed, "brine's own hooks throw only Error", text);
    return error;
  }
}

std::optional<Document> try_load(ByteSpan input, const LoadOptions& options) {
  std::optional<Document> document;
  attempt([&] { document = load(Buffer::borrow(input), options); });
  return document;
}

Reader reader_of(ByteSpan input, std::size_t piece) {
  return [rest = input, piece](std::span<std::byte> room) mutable {
    const std::size_t count = std::min({room.size(), piece, rest.size()});
    std::ranges::copy(std::exchange(rest, rest.subspan(count)).first(count), room.begin());
    return count;
  };
}

std::optional<std::string> graph_text(Value root) {
  std::optional<std::string> text;
  if (const std::optional<Error> error = attempt([&] { text = to_graph_json(root, small_limits); })) {
    require(error->code() == ErrorCode::over_limit, "every graph can be printed", error->what());
  }
  return text;
}

std::vector<Value> values_in(Value root, std::size_t most) {
  std::vector<Value> values;
  std::unordered_set<const void*> seen;
  const auto add = [&](Value value) {
    if (values.size() < most && (!value.identity() || seen.insert(value.identity()).second)) values.push_back(value);
  };
  const auto add_parts = [&]<class T>(T parts) {
    if constexpr (std::derived_from<T, Items>) {
      for (const Value item : parts) add(item);
    } else if constexpr (std::derived_from<T, Entries>) {
      for (const auto [key, value] : parts) add(key), add(value);
    }
  };
  add(root);
  for (std::size_t next = 0; next < values.size() && values.size() < most; ++next) {
    const Value value = values[next];
    value.visit(add_parts);
    if (const std::optional<Value> state = value.state()) add(*state);
    if (const std::optional<Persistent> reference = value.get_if<Persistent>()) add(reference->id());
    if (const std::optional<Object> object = value.get_if<Object>()) {
      add_parts(object->args());
      add_parts(object->kwargs());
      add_parts(object->items());
      add_parts(object->entries());
    }
  }
  return values;
}

}  // namespace brine::fuzz
