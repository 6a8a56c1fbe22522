#include "text/contents.hpp"

#include <brine/internal/stand_ins.hpp>

#include <algorithm>

namespace brine::text {
namespace {

std::size_t attribute_count(Value state) {
  if (!detail::is_attribute_state(state)) return 0;
  const auto size_of = [](Value dict) { return dict.is_none() ? 0 : dict.size(); };
  return state.kind() == Kind::tuple ? size_of(state[0]) + size_of(state[1]) : size_of(state);
}

}  // namespace

Items arguments_of(Object object) {
  const Recipe recipe = object.recipe();
  if (detail::has_base(object, "tuple") && recipe.args.size() == 1) {
    if (const auto fields = recipe.args[0].get_if<Tuple>()) return *fields;
  }
  return object.args();
}

State state_of(Value value, Meter& meter) {
  const std::optional<Value> state = value.state();
  if (!state) return {};
  if (!detail::is_attribute_state(*state)) return {.attributes = {}, .other = state};
  for (const Value earlier : value.earlier_states()) meter.work().spend_nodes(1 + 2 * attribute_count(earlier));
  std::vector<Entry> attributes = value.attrs();
  meter.work().spend_nodes(2 * attributes.size());
  if (std::ranges::all_of(attributes, [](Entry entry) { return entry.key.kind() == Kind::str; })) {
    return {.attributes = std::move(attributes), .other = {}};
  }
  return {.attributes = {}, .other = state};
}

Parts named(std::vector<Entry> entries, std::function<std::string(std::string_view)> label) {
  const std::size_t size = entries.size();
  if (size == 0) return {};
  return {size, [entries = std::move(entries), label = std::move(label)](std::size_t index) {
            return Part{entries[index].value, label(entries[index].key.as<std::string_view>())};
          }};
}

Parts parts_of(const python::Array& array, Meter& meter) {
  meter.work().spend_nodes(Meter::object_cost);
  return {array.size(), [array, &meter, scratch = std::make_shared<Builder>()](std::size_t index) {
            meter.work().spend_nodes(2);
            return Part{array.at(index, *scratch)};
          }};
}

// NOLINTBEGIN(misc-no-recursion): the lambdas run later, from the printer's loop
Node ArrayNotation::elements(const numpy::Array& array) {
  if (array.shape().empty()) return element(array[0]);
  return rows({std::make_shared<const numpy::Array>(array), 0, 0, array.element_count()});
}

Group ArrayNotation::rows(const Block& block) {
  meter_.work().spend_nodes();
  const auto length = static_cast<std::size_t>(block.array->shape()[block.dimension]);
  const auto part = [this, block, length](std::size_t index) {
    const std::size_t size = block.size / length;
    const std::size_t first = block.first + index * size;
    if (block.dimension + 1 == block.array->shape().size()) return Part{element((*block.array)[first])};
    return Part{rows({block.array, block.dimension + 1, first, size})};
  };
  return row({length, part}, *block.array);
}

Node ArrayNotation::element(const numpy::Scalar& scalar) {
  const numpy::Dtype& dtype = scalar.dtype();
  meter_.work().spend_nodes(4);
  switch (dtype.kind()) {
    case numpy::Kind::record: {
      const auto field = [this, scalar](std::size_t index) { return Part{element(scalar.field(index))}; };
      return record({dtype.fields().size(), field}, dtype);
    }
    case numpy::Kind::subarray: return elements(scalar.subarray());
    default: break;
  }
  if (scalar.is_masked()) return masked();
  if (const std::optional<Value> object = scalar.object()) return *object;
  meter_.work().spend(dtype.item_size());
  if (dtype.kind() == numpy::Kind::bytes || dtype.kind() == numpy::Kind::opaque) return raw(scalar.bytes());
  std::optional<Node> node = meter_.attempt([&] { return plain(scalar); });
  return node ? std::move(*node) : raw(scalar.bytes());
}
// NOLINTEND(misc-no-recursion)

}  // namespace brine::text
