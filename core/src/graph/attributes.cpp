// An object's state, read as attributes in the way that Python's BUILD assigns them.

#include "graph/describe.hpp"
#include "graph/graph.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/stand_ins.hpp>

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

std::vector<Entry> Value::attrs() const {
  std::vector<Dict> dicts;
  for_each_attribute_dict(*this, [&](Dict attributes) {
    if (!attributes.empty()) dicts.push_back(attributes);
  });
  if (dicts.size() <= 1) return dicts.empty() ? std::vector<Entry>() : std::vector(dicts[0].begin(), dicts[0].end());

  // One memoized dict can be the state of any number of BUILDs, so merging them is held to the default limits.
  static constexpr Limits limits;
  detail::Graph scratch(limits, ErrorCode::malformed);
  const detail::Cell merged = scratch.dict();
  for (const Dict dict : dicts) {
    const auto& table = *static_cast<const detail::TableNode*>(detail::Access::node(dict));
    scratch.input_size = std::max<std::uint64_t>(scratch.input_size, table.size + dicts.size());
    scratch.work().spend_nodes(table.size);
    for (std::size_t i = 0; i < table.size; ++i) scratch.set_items(merged, std::array{table.items[i], table.values[i]});
  }
  const Entries entries = detail::handle_to<Dict>(merged);
  return {entries.begin(), entries.end()};
}

}  // namespace brine
