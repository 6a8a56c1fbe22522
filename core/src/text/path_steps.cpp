#include "text/path_steps.hpp"

#include "graph/describe.hpp"
#include "reading/array_parts.hpp"
#include "reading/reading.hpp"

#include <brine/internal/nearest.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/internal/walk.hpp>
#include <brine/numpy.hpp>

#include <charconv>

namespace brine::text {
namespace {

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

std::optional<Value> by_key(Value from, Key key) {
  const std::optional<Entries> entries = detail::find_entries(from);
  return entries ? entries->find(key) : std::nullopt;
}

}  // namespace

std::vector<Value> PathSteps::follow(Value from, std::string_view text, bool is_bracketed) {
  budget_.work().spend(detail::price::built_reading);
  if (const auto quoted = is_bracketed ? unquoted(text) : std::nullopt) return by_name(from, *quoted, true);
  std::vector<Value> named = is_bracketed ? std::vector<Value>() : by_name(from, text, false);
  if (!named.empty()) return named;

  const std::optional<std::int64_t> index = whole_number(text);
  std::optional<Value> found = index ? by_index(from, *index) : std::nullopt;
  if (!found) found = by_repr(from, text, is_bracketed);
  if (!found && is_bracketed) found = by_indices(from, text);
  if (found) return {*found};
  return is_bracketed && !index ? by_name(from, text, false) : named;
}

std::vector<Value> PathSteps::by_name(Value from, std::string_view name, bool is_quoted) {
  budget_.work().spend(1 + from.earlier_states().size(), name.size());
  std::optional<Value> first = by_key(from, name);
  if (const std::optional<Entries> fields = first ? std::nullopt : detail::find_known_fields(from)) {
    first = fields->find(name);
  }
  std::optional<Value> second = from.find_attr(name);
  // A known type's attributes are how it was saved, and a path into those must keep its meaning.
  if (!is_quoted && second && known_type_of(from) != nullptr) std::swap(first, second);
  if (!first && !second) first = in_array(from, [&](Value array) { return detail::array_field(array, name, budget_); });
  for (const Value state : first || second ? std::vector<Value>() : numpy::own_state(from)) {
    if (!first && state.kind() == Kind::dict) first = state.find(name);
  }

  std::vector<Value> found;
  for (const std::optional<Value>& each : {first, second, by_word(from, name)}) {
    if (each) found.push_back(*each);
  }
  return found;
}

std::optional<Value> PathSteps::by_word(Value from, std::string_view word) {
  using detail::Place;
  // These two are there even when they hold no children of their own.
  if (word == word_for(Place::state)) return from.state();
  if (word == word_for(Place::args) && from.kind() == Kind::object) return from.as<Object>().args();
  if (word.empty() || whole_number(word)) return std::nullopt;
  for (const detail::Run& run : detail::Runs(from, budget_.work())) {
    if (word == word_for(run.place())) return run.whole();
    if (word == word_for(Place::keys) && run.place() == Place::entries) return run.keys().whole();
  }
  return std::nullopt;
}

std::optional<Value> PathSteps::by_index(Value from, std::int64_t index) {
  if (const auto entry = by_key(from, index)) return entry;
  if (const auto items = detail::find_items(from)) return item_at(*items, index);
  if (reading_as(from, Role::table)) return item_at(elements_of(from).as<Items>(), index);
  return in_array(from, [&](Value array) { return detail::array_item(array, index, budget_); });
}

/// `[1, 2]` in an array.
std::optional<Value> PathSteps::by_indices(Value from, std::string_view text) {
  if (text.find(',') == text.npos || !reading_as(from, Role::array)) return std::nullopt;
  std::optional<Value> found = from;
  while (found && !text.empty()) {
    const std::string_view part = text.substr(0, text.find(','));
    const std::optional<std::int64_t> index =
        whole_number(part.substr(std::min(part.find_first_not_of(' '), part.size())));
    found = index ? by_index(*found, *index) : std::nullopt;
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return found;
}

std::optional<Value> PathSteps::by_repr(Value from, std::string_view text, bool with_strings) {
  const Entries entries = detail::find_entries(from).value_or(Entries());
  budget_.work().spend(entries.size(), detail::price::plain_json_node);
  for (const auto [key, value] : entries) {
    const bool is_findable = key.kind() == Kind::integer || (key.kind() == Kind::str && !with_strings);
    if (is_findable || (key.kind() == Kind::str && key.as<Str>().view().size() > text.size())) continue;
    const detail::KeyText spelled = detail::key_text(key, budget_, text.size());
    if (!spelled.is_cut && spelled.text == text) return value;
  }
  return std::nullopt;
}

/// An array that cannot be read has no parts; what it was saved from is still there under `args` and `state`.
template <class Step>
std::optional<Value> PathSteps::in_array(Value from, Step step) {
  const Value meant = from.resolved();
  if (!numpy::is_scalar(meant) && !reading_as(meant, Role::array)) return std::nullopt;
  try {
    const Value array = numpy::is_scalar(meant) ? meant : elements_of(meant);
    return step(array);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    budget_.work().spend(detail::price::exception);
    return std::nullopt;
  }
}

std::string PathSteps::hint(Value from, std::string_view text) {
  Entries entries = detail::find_entries(from).value_or(Entries());
  if (entries.empty()) entries = detail::find_known_fields(from).value_or(Entries());
  const std::vector<Entry> children = entries.empty() ? from.attrs() : std::vector(entries.begin(), entries.end());
  const std::string wanted = unquoted(text).value_or(std::string(text));
  detail::NearestName nearest(wanted);
  for (const Entry& child : children) {
    if (const std::optional<Str> name = child.key.get_if<Str>()) nearest.consider(name->view());
  }
  const std::string guess = nearest.best() ? "; did you mean '" + detail::abridged(*nearest.best(), 200) + "'?" : "";
  return children.empty() ? "" : "; it has " + detail::brief_keys(children) + guess;
}

}  // namespace brine::text
