#include "text/contents.hpp"

#include <brine/detail/sizes.hpp>

namespace brine::text {

Fragments state_of(Value value, const detail::Runs& runs, Meter& meter, bool (*is_fit)(Value name),
                   std::function<std::string(std::string_view)> label, std::string other_label) {
  const detail::Run* attributes = runs.find(detail::Place::attributes);
  bool are_named = runs.find(detail::Place::state) == nullptr;
  if (are_named && attributes == nullptr) return {};
  if (are_named) attributes->for_each(meter.work(), [&](Entry entry) { are_named = are_named && is_fit(entry.key); });
  if (!are_named) return listed({{*value.state(), std::move(other_label)}});
  return {attributes->size(), [run = *attributes, label = std::move(label)](std::size_t index) {
            const auto [name, child] = run[index];
            return Fragment{child, label(name.as<std::string_view>())};
          }};
}

Fragments parts_of(const python::Array& array, Meter& meter) {
  meter.work().spend(detail::price::printed_object);
  return {array.size(), [array, &meter, scratch = std::make_shared<Builder>()](std::size_t index) {
            meter.work().spend(detail::price::array_item);
            return Fragment{array.at(index, *scratch)};
          }};
}

// NOLINTBEGIN(misc-no-recursion): the lambdas run later, from the printer's loop
Node ArrayNotation::elements(const numpy::Array& array) {
  if (array.shape().empty()) return element(array[0]);
  return rows({std::make_shared<const numpy::Array>(array), array.mask().has_value(), 0, 0, array.element_count()});
}

Group ArrayNotation::rows(const Block& block) {
  meter_.work().spend_nodes();
  const std::size_t length = detail::to_size(block.array->shape()[block.dimension]);
  const auto part = [this, block, length](std::size_t index) {
    const std::size_t size = block.size / length;
    const std::size_t first = block.first + index * size;
    if (block.dimension + 1 == block.array->shape().size()) return Fragment{element((*block.array)[first])};
    return Fragment{rows({block.array, block.has_mask, block.dimension + 1, first, size})};
  };
  Fragments parts{length, part};
  if (block.dimension + 1 == block.array->shape().size() && !block.has_mask) {
    parts.shortcut = [this, block](std::size_t first, std::string_view separator, std::string& text) {
      return append_elements(*block.array, block.first + first, block.size - first, separator, text);
    };
  }
  return row(std::move(parts), *block.array);
}

Node ArrayNotation::element(const numpy::Scalar& scalar) {
  const numpy::Dtype& dtype = scalar.dtype();
  meter_.work().spend(detail::price::array_scalar);
  switch (dtype.kind()) {
    case numpy::Kind::record: {
      const auto field = [this, scalar](std::size_t index) { return Fragment{element(scalar.field(index))}; };
      return record({dtype.fields().size(), field}, dtype);
    }
    case numpy::Kind::subarray: meter_.work().spend(detail::price::viewed_array); return elements(scalar.subarray());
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
