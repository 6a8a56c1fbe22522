#include "graph/access.hpp"

#include <brine/internal/saved_form.hpp>
#include <brine/internal/walk.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

List as_list(Items items) { return Access::handle<List>(Access::node(items)); }

Dict as_dict(Entries entries) { return Access::handle<Dict>(Access::node(entries)); }

/// The cells of a sequence's items, or of a dict's values.
Cells children_in(Value whole) {
  if (whole.identity() == nullptr) return {};
  if (whole.kind() == Kind::dict) return static_cast<const TableNode*>(whole.identity())->value_cells();
  return static_cast<const SequenceNode*>(whole.identity())->cells();
}

}  // namespace

std::string_view word_for(Place place) noexcept {
  switch (place) {
    case Place::entries:
    case Place::items:
    case Place::attributes: break;
    case Place::id: return "id";
    case Place::args: return "args";
    case Place::kwargs: return "kwargs";
    case Place::state: return "state";
    case Place::earlier_states: return "earlier_states";
    case Place::calls: return "calls";
    case Place::type: return "class";
    case Place::keys: return "keys";
  }
  return {};
}

Run::Run(std::vector<Entry> attributes)
    : place_(Place::attributes), merged_(std::make_shared<const std::vector<Entry>>(std::move(attributes))) {}

bool Run::is_single() const noexcept { return place_ == Place::id || place_ == Place::state || place_ == Place::type; }

bool Run::has_keys() const noexcept {
  return place_ == Place::entries || place_ == Place::attributes || place_ == Place::kwargs;
}

Run Run::keys() const noexcept { return {Place::keys, Access::handle<List>(has_keys() ? whole_.identity() : nullptr)}; }

std::size_t Run::size() const noexcept {
  if (merged_) return merged_->size();
  return is_single() ? 1 : children_in(whole_).size();
}

Entry Run::operator[](std::size_t index) const {
  if (merged_) return (*merged_)[index];
  if (is_single()) return {{}, whole_};
  const Value child = value_of(children_in(whole_)[index]);
  if (!has_keys()) return {static_cast<std::int64_t>(index), child};
  return {value_of(static_cast<const TableNode*>(whole_.identity())->items[index]), child};
}

std::size_t Run::next_compound(std::size_t from) const noexcept {
  if (merged_ || is_single()) {
    while (from < size() && !is_compound(merged_ ? (*merged_)[from].value : whole_)) ++from;
    return from;
  }
  const Cells cells = children_in(whole_);
  while (from < cells.size() && !cells[from].is_compound()) ++from;
  return from;
}

Runs::Runs(Value value, Account& work) {
  if (const std::optional<Object> object = value.get_if<Object>()) {
    add_unless_empty(Place::entries, as_dict(object->entries()));
    add_unless_empty(Place::items, as_list(object->items()));
    add_state(value, work);
    add_unless_empty(Place::args, object->args());
    add_unless_empty(Place::kwargs, as_dict(object->kwargs()));
    add_unless_empty(Place::calls, as_list(object->calls()));
    if (!object->type()) emplace_back(Place::type, object->recipe().callee);
    std::ranges::sort(*this, {}, &Run::place);
  } else if (const std::optional<Persistent> persistent = value.get_if<Persistent>()) {
    emplace_back(Place::id, persistent->id());
    add_state(value, work);
  } else if (const std::optional<Dict> dict = value.get_if<Dict>()) {
    add_unless_empty(Place::entries, value);
    if (dict->is_ordered()) add_state(value, work);
  } else if (is_compound(value)) {
    add_unless_empty(Place::items, value);
  }
}

const Run* Runs::find(Place place) const noexcept {
  const auto found = std::ranges::find(*this, place, &Run::place);
  return found != end() ? &*found : nullptr;
}

void Runs::add_unless_empty(Place place, Value whole) {
  if (!children_in(whole).empty()) emplace_back(place, whole);
}

void Runs::add_state(Value value, Account& work) {
  const std::optional<Value> state = value.state();
  if (!state) return;
  const Items earlier = value.earlier_states();
  if (earlier.empty() && state->kind() == Kind::dict) return add_unless_empty(Place::attributes, *state);

  work.spend(cost_of_attributes(value));
  if (std::vector<Entry> attributes = value.attrs(); !attributes.empty()) emplace_back(std::move(attributes));
  if (!is_attribute_state(*state)) emplace_back(Place::state, *state);
  add_unless_empty(Place::earlier_states, as_list(earlier));
}

}  // namespace brine::detail
