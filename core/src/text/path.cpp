// Paths such as `config.layers[2].width`. docs/json.md has the rules.

#include "graph/describe.hpp"
#include "text/python_notation.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/stand_ins.hpp>

#include <charconv>
#include <set>

namespace brine::text {
namespace {

struct Segment {
  std::string_view text;  // without its dot or brackets
  bool is_bracketed;
  std::size_t start;  // in the path, with them
};

/// The position of the bracket that closes the one at `open`. Brackets inside quotes do not count.
std::size_t closing_bracket(std::string_view path, std::size_t open) {
  char quote = 0;
  for (std::size_t i = open + 1; i < path.size(); ++i) {
    if (quote == 0) {
      if (path[i] == ']') return i;
      if (path[i] == '\'' || path[i] == '"') quote = path[i];
    } else if (path[i] == '\\') {
      ++i;
    } else if (path[i] == quote) {
      quote = 0;
    }
  }
  detail::fail(ErrorCode::invalid_argument, "in the path '{}', a bracket or quote is not closed", path);
}

std::vector<Segment> split_path(std::string_view path) {
  std::vector<Segment> segments;
  if (path == ".") return segments;
  for (std::size_t start = 0; start < path.size();) {
    const std::size_t first = start + (path[start] == '.' ? 1 : 0);
    const bool is_bracketed = path.substr(first).starts_with('[');
    const std::size_t end = is_bracketed ? closing_bracket(path, first) + 1 : path.find_first_of(".[", first);
    const std::string_view text = path.substr(first, end - first);
    segments.push_back({is_bracketed ? text.substr(1, text.size() - 2) : text, is_bracketed, start});
    start = end;
  }
  return segments;
}

/// The text between quotes. Of escapes it knows those of quotes and backslashes; a key with others is found by `repr`.
std::optional<std::string> unquoted(std::string_view text) {
  if (text.size() < 2 || text.front() != text.back() || (text.front() != '\'' && text.front() != '"')) return {};
  std::string inside;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
      if (text[i] != '\\' && text[i] != '\'' && text[i] != '"') return {};
    }
    inside += text[i];
  }
  return inside;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<Value> item_at(Items items, std::int64_t index) {
  const auto size = static_cast<std::int64_t>(items.size());
  if (index < -size || index >= size) return std::nullopt;
  return items[index < 0 ? index + size : index];
}

/// A depth-first search, since `a.b` may be the key "a" and then "b", or the one key "a.b".
class PathSearch {
 public:
  PathSearch(Value root, std::string_view path)
      : path_(path), segments_(split_path(path)), meter_(root, {}), reprs_(meter_), furthest_{root, 0} {}

  std::optional<Value> run() {
    std::set<std::pair<const void*, std::size_t>> tried;
    for (std::vector<Place> untried{furthest_}; !untried.empty();) {
      const Place place = untried.back();
      untried.pop_back();
      if (place.next == segments_.size()) return place.value;
      if (place.next > furthest_.next) furthest_ = place;
      if (tried.emplace(place.value.identity(), place.next).second) add_steps(place, untried);
    }
    return std::nullopt;
  }

  [[noreturn]] void fail() {
    const Segment& missing = segments_[furthest_.next];
    std::string_view reached = path_.substr(0, missing.start);
    if (reached.starts_with('.')) reached.remove_prefix(1);
    throw Error(
        ErrorCode::not_found,
        fmt::format("nothing is at {}{}{} in {}{}", missing.is_bracketed ? '[' : '\'', missing.text,
                    missing.is_bracketed ? ']' : '\'', detail::describe(furthest_.value), names_in(furthest_.value)),
        {.path = std::string(reached)});
  }

 private:
  struct Place {
    Value value;
    std::size_t next;  // segment
  };

  /// Adds where each run of names from here leads, the shortest last, so that it is tried first.
  void add_steps(Place place, std::vector<Place>& untried) {
    const Segment& first = segments_[place.next];
    std::size_t last = place.next;
    while (!first.is_bracketed && last + 1 < segments_.size() && !segments_[last + 1].is_bracketed) ++last;
    for (std::size_t end = last + 1; end > place.next; --end) {
      const std::string_view to = segments_[end - 1].text;
      const std::string_view text(std::to_address(first.text.begin()), std::to_address(to.end()));
      meter_.work().spend(text.size());
      if (const auto found = step(place.value, text, first.is_bracketed)) untried.push_back({*found, end});
    }
  }

  std::optional<Value> step(Value from, std::string_view text, bool is_bracketed) {
    const std::optional<std::string> quoted = is_bracketed ? unquoted(text) : std::nullopt;
    if (quoted) return by_name(from, *quoted);
    const std::optional<std::int64_t> index = whole_number(text);
    std::optional<Value> found;
    if (!is_bracketed) found = by_name(from, text);
    if (!found && index) found = by_index(from, *index);
    if (!found) found = by_repr(from, text, is_bracketed);
    if (!found && is_bracketed && !index) found = by_name(from, text);
    return found;
  }

  static std::optional<Value> by_key(Value from, Key key) {
    const std::optional<Entries> entries = detail::find_entries(from);
    return entries ? entries->find(key) : std::nullopt;
  }

  static std::optional<Value> by_name(Value from, std::string_view name) {
    if (const auto entry = by_key(from, name)) return entry;
    if (const auto attribute = from.find_attr(name)) return attribute;
    if (name == "state") return from.state();
    if (name == "args" && from.kind() == Kind::object) return from.as<Object>().args();
    if (name == "id" && from.kind() == Kind::persistent) return from.as<Persistent>().id();
    return std::nullopt;
  }

  static std::optional<Value> by_index(Value from, std::int64_t index) {
    if (const auto entry = by_key(from, index)) return entry;
    std::optional<Items> items = detail::find_array_objects(from);
    if (items && numpy::Array(from).shape().size() != 1) return std::nullopt;  // one index would pick a row
    if (!items) items = detail::find_items(from);
    return items ? item_at(*items, index) : std::nullopt;
  }

  std::optional<Value> by_repr(Value from, std::string_view text, bool with_strings) {
    for (const auto [key, value] : detail::find_entries(from).value_or(Entries())) {
      const bool is_findable = key.kind() == Kind::integer || (key.kind() == Kind::str && !with_strings);
      if (!is_findable && reprs_(key) == text) return value;
    }
    return std::nullopt;
  }

  static std::string names_in(Value value) {
    const Entries entries = detail::find_entries(value).value_or(Entries());
    const std::string names = entries.empty() ? detail::brief_keys(value.attrs()) : detail::brief_keys(entries);
    return names.empty() ? "" : "; it has " + names;
  }

  std::string_view path_;
  std::vector<Segment> segments_;
  Meter meter_;
  Reprs reprs_;
  Place furthest_;
};

}  // namespace
}  // namespace brine::text

std::optional<brine::Value> brine::find_path(Value root, std::string_view path) {
  return text::PathSearch(root, path).run();
}

brine::Value brine::at_path(Value root, std::string_view path) {
  text::PathSearch search(root, path);
  if (const std::optional<Value> found = search.run()) return *found;
  search.fail();
}
