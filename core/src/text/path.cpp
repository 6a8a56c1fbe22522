// Paths such as `config.layers[2].width`. docs/json.md has the rules.

#include "text/path_steps.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/text.hpp>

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

/// A depth-first search, since `a.b` may be the key "a" and then "b", or the one key "a.b".
class PathSearch {
 public:
  PathSearch(Value root, std::string_view path, detail::Budget& budget)
      : path_(path), segments_(split_path(path)), steps_(budget), work_(budget.work()), furthest_{root, 0} {}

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
    throw Error(ErrorCode::not_found,
                fmt::format("nothing is at {}{}{} in {}{}", missing.is_bracketed ? '[' : '\'', missing.text,
                            missing.is_bracketed ? ']' : '\'', detail::describe(furthest_.value),
                            PathSteps::hint(furthest_.value, missing.text)),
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
      work_.spend(text.size());
      std::vector<Value> found = steps_.follow(place.value, text, first.is_bracketed);
      for (; !found.empty(); found.pop_back()) untried.push_back({found.back(), end});
    }
  }

  std::string_view path_;
  std::vector<Segment> segments_;
  PathSteps steps_;
  detail::Account& work_;
  Place furthest_;
};

}  // namespace
}  // namespace brine::text

std::optional<brine::Value> brine::detail::follow_path(Value root, std::string_view path, Budget& budget) {
  return text::PathSearch(root, path, budget).run();
}

std::optional<brine::Value> brine::find_path(Value root, std::string_view path, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget_for(root, limits);
  return detail::follow_path(root, path, budget);
}

brine::Value brine::at_path(Value root, std::string_view path, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget_for(root, limits);
  text::PathSearch search(root, path, budget);
  if (const std::optional<Value> found = search.run()) return *found;
  search.fail();
}
