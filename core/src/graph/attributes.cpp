// An object's state, read as attributes in the way that Python's BUILD assigns them.

#include "graph/describe.hpp"
#include "graph/graph.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/hash.hpp>
#include <brine/internal/saved_form.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace brine {
namespace {

struct StateLog {
  detail::Cell last = detail::Cell::absent();
  const detail::SequenceNode* earlier = nullptr;
};

StateLog state_log_of(Value value) {
  if (value.kind() == Kind::object || value.kind() == Kind::persistent) {
    const auto& object = *static_cast<const detail::ObjectNode*>(value.identity());
    return {object.state, &extra_of(object).earlier_states};
  }
  if (const std::optional<Dict> dict = value.get_if<Dict>(); dict && dict->is_ordered()) {
    const detail::TableExtra& extra = *static_cast<const detail::TableNode*>(value.identity())->extra;
    return {extra.state, &extra.earlier_states};
  }
  return {};
}

bool is_dict_or_none(Value value) { return value.kind() == Kind::dict || value.is_none(); }

/// Calls `visit(Dict)` for each dict of attributes, in the order in which Python applies them.
template <class Visit>
void for_each_attribute_dict(Value owner, Visit visit) {
  const auto visit_state = [&](Value state) {
    if (!detail::is_attribute_state(state)) return;
    const std::optional<Tuple> pair = state.get_if<Tuple>();
    for (const Value part : {pair ? (*pair)[0] : state, pair ? (*pair)[1] : Value()}) {
      if (const std::optional<Dict> dict = part.get_if<Dict>()) visit(*dict);
    }
  };
  for (const Value state : owner.earlier_states()) visit_state(state);
  if (const std::optional<Value> state = owner.state()) visit_state(*state);
}

enum class Keep { first, last };

/// One memoized dict can be the state of any number of BUILDs, so each is kept once.
std::vector<Dict> attribute_dicts(Value owner, Keep keep) {
  std::vector<Dict> dicts;
  for_each_attribute_dict(owner, [&](Dict attributes) {
    const auto earlier = std::ranges::find_if(dicts, [&](Dict other) { return Value(other).is(attributes); });
    if (attributes.empty() || (earlier != dicts.end() && keep == Keep::first)) return;
    if (earlier != dicts.end()) dicts.erase(earlier);
    dicts.push_back(attributes);
  });
  return dicts;
}

/// Names are strs. Any other key is the same only as itself.
struct NameHash {
  detail::SeededHash hash;
  std::size_t operator()(detail::Cell name) const noexcept {
    return static_cast<std::size_t>(name.is(detail::Tag::str) ? hash(text_of(name)) : hash(name.bits()));
  }
};
struct SameName {
  bool operator()(detail::Cell a, detail::Cell b) const noexcept {
    return a == b || (a.is(detail::Tag::str) && b.is(detail::Tag::str) && text_of(a) == text_of(b));
  }
};

}  // namespace

bool detail::is_attribute_state(Value state) noexcept {
  const std::optional<Tuple> pair = state.get_if<Tuple>();
  if (!pair) return is_dict_or_none(state);
  return pair->size() == 2 && is_dict_or_none(pair->begin()[0]) && is_dict_or_none(pair->begin()[1]);
}

std::optional<Value> Value::state() const noexcept { return value_if_present(state_log_of(*this).last); }

Items Value::earlier_states() const noexcept { return detail::Access::handle<Items>(state_log_of(*this).earlier); }

std::optional<Value> Value::find_attr(std::string_view name) const {
  std::optional<Value> found;
  for_each_attribute_dict(*this, [&](Dict attributes) {
    if (const std::optional<Value> value = attributes.find(name)) found = value;
  });
  return found;
}

Value Value::attr(std::string_view name) const {
  if (const std::optional<Value> found = find_attr(name)) return *found;
  if (state_log_of(*this).earlier == nullptr) {
    detail::fail_wrong_type(fmt::format("an object with attribute '{}'", name), *this);
  }
  const std::vector<Entry> present = attrs();
  std::string instead = present.empty() ? "it has none" : "it has " + detail::brief_keys(present);
  if (present.empty() && state()) instead = "its state is " + detail::describe(*state());
  detail::fail(ErrorCode::not_found, "{} has no attribute '{}'; {}", detail::describe(*this), name, instead);
}

std::uint64_t detail::cost_of_attributes(Value value) {
  std::uint64_t count = value.earlier_states().size();
  for (const Dict dict : attribute_dicts(value, Keep::first)) count += dict.size();
  return count * price::merged_attribute;
}

std::vector<Entry> Value::attrs() const {
  const std::vector<Dict> dicts = attribute_dicts(*this, Keep::first);
  if (dicts.size() <= 1) return dicts.empty() ? std::vector<Entry>() : std::vector(dicts[0].begin(), dicts[0].end());

  // An attribute stands where it was first set, and has the value that was set last.
  std::vector<Entry> merged;
  boost::unordered_flat_map<detail::Cell, std::size_t, NameHash, SameName> positions;
  const auto assign = [&](Dict dict) {
    const detail::Cells names = static_cast<const detail::TableNode*>(detail::Access::node(dict))->cells();
    for (auto entry = dict.begin(); const detail::Cell name : names) {
      const auto [place, is_new] = positions.emplace(name, merged.size());
      (is_new ? merged.emplace_back() : merged[place->second]) = *entry++;
    }
  };
  std::ranges::for_each(dicts, assign);
  std::ranges::for_each(attribute_dicts(*this, Keep::last), assign);
  return merged;
}

}  // namespace brine
