#include "text/python_notation.hpp"

#include "text/literals.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/internal/numpy.hpp>

#include <algorithm>

namespace brine::text {
namespace {

constexpr std::size_t most_text_bytes = 200;
constexpr std::size_t most_binary_bytes = 48;
constexpr std::size_t most_levels = 16;
constexpr std::size_t most_parts_in_all = 10'000;

std::string keyword(std::string_view name) { return printable(name) + '='; }

}  // namespace

Node PythonNotation::expand(Value value, std::size_t depth) {
  depth_ = depth;
  switch (value.kind()) {
    case Kind::none: return "None";
    case Kind::boolean: return value.as<bool>() ? "True" : "False";
    case Kind::integer: return integer_literal(value, meter_.limits(), meter_.work());
    case Kind::big_integer: {
      std::string digits = integer_literal(value, meter_.limits(), meter_.work());
      if (!is_abridged() || digits.size() <= most_text_bytes) return digits;
      return fmt::format("{}... ({} more digits)", digits.substr(0, most_text_bytes), digits.size() - most_text_bytes);
    }
    case Kind::floating: return detail::float_text(value.as<double>());
    case Kind::complex: return complex_literal(value.as<Complex>());
    case Kind::str: return str(value.as<std::string_view>());
    case Kind::bytes: return bytes(value.as<ByteSpan>());
    case Kind::bytearray: return fmt::format("bytearray({})", bytes(value.as<ByteSpan>()));
    case Kind::tuple: return sequence("(", value.as<Tuple>(), value.size() == 1 ? ",)" : ")");
    case Kind::list: return sequence("[", value.as<List>(), "]");
    case Kind::dict: {
      const auto dict = value.as<Dict>();
      if (!dict.is_ordered()) return mapping("{", dict, "}");
      return dict.empty() ? Node("OrderedDict()") : mapping("OrderedDict({", dict, "})");
    }
    case Kind::set: return value.size() == 0 ? Node("set()") : sequence("{", value.as<Set>(), "}");
    case Kind::frozenset:
      return value.size() == 0 ? Node("frozenset()") : sequence("frozenset({", value.as<FrozenSet>(), "})");
    case Kind::global: return global_literal(value.as<Global>());
    case Kind::object:
    case Kind::persistent: break;
  }
  return object(value);
}

std::string PythonNotation::cycle(Value value, std::size_t /*levels*/) {
  switch (value.kind()) {
    case Kind::tuple: return "(...)";
    case Kind::list: return "[...]";
    case Kind::dict: return value.as<Dict>().is_ordered() ? "..." : "{...}";
    case Kind::set: return "set(...)";
    case Kind::frozenset: return "frozenset(...)";
    default: return python::type_of(value) == python::Type::deque ? "[...]" : "...";
  }
}

Group PythonNotation::abridge(Group group, std::size_t most) {
  if (!is_abridged()) return group;
  const std::size_t each = group.shape == Group::Shape::pairs ? 2 : 1;
  const std::size_t size = group.parts.size / each;
  if (depth_ >= most_levels || shown_ >= most_parts_in_all) most = 0;
  shown_ += std::min(size, most);
  if (size > most) {
    group.parts.size = most * each;
    group.parts = joined({std::move(group.parts), listed({{fmt::format("... {} more", size - most)}})});
  }
  return group;
}

Group PythonNotation::sequence(std::string open, Items items, std::string close) {
  return abridge({std::move(open), parts_of(items), std::move(close)}, most_items);
}

Group PythonNotation::mapping(std::string open, Entries entries, std::string close) {
  return abridge({std::move(open), pairs_of(entries), std::move(close), Group::Shape::pairs}, most_fields);
}

std::string PythonNotation::str(std::string_view text) {
  std::size_t shown = is_abridged() ? std::min(text.size(), most_text_bytes) : text.size();
  while (shown < text.size() && (static_cast<unsigned char>(text[shown]) & 0xC0U) == 0x80) ++shown;
  meter_.work().spend(shown);
  if (shown == text.size()) return str_literal(text);
  return fmt::format("{}... ({} more bytes)", str_literal(text.substr(0, shown)), text.size() - shown);
}

std::string PythonNotation::bytes(ByteSpan data) {
  const std::size_t shown = is_abridged() ? std::min(data.size(), most_binary_bytes) : data.size();
  meter_.work().spend(shown);
  if (shown == data.size()) return bytes_literal(data);
  return fmt::format("{}... ({} more bytes)", bytes_literal(data.first(shown)), data.size() - shown);
}

Node PythonNotation::object(Value value) {
  meter_.work().spend_nodes(Meter::object_cost);
  if (options_ != nullptr && options_->describe) {
    if (const std::optional<std::string> summary = options_->describe(value)) {
      meter_.work().spend(8 * summary->size());  // such text is mostly numbers, formatted one by one
      return printable(*summary);
    }
  }
  if (const auto persistent = value.get_if<Persistent>()) {
    Parts parts = joined({listed({{persistent->id()}}), state(value)});
    return abridge({"persistent_id(", std::move(parts), ")", Group::Shape::fields}, most_fields);
  }
  std::optional<Node> known = meter_.attempt([&]() -> std::optional<Node> {
    if (const auto type = python::type_of(value)) return standard(value.as<Object>(), *type);
    if (numpy::is_array(value)) return numpy_array(value);
    if (numpy::is_scalar(value)) return numpy_scalar(value);
    if (!numpy::is_dtype(value)) return std::nullopt;
    const std::string name = detail::read_numpy_dtype(value, meter_.limits(), meter_.work()).name();
    return fmt::format("dtype({})", name.find_first_of("[{(") == 0 ? printable(name) : str_literal(name));
  });
  return known ? std::move(*known) : construction(value.as<Object>());
}

Node PythonNotation::construction(Object object) {
  const std::optional<Global> type = object.type();
  std::string open = "<computed>(";
  if (type) open = type->is("types", "SimpleNamespace") ? "namespace(" : printable(qualified_name(*type)) + '(';

  std::vector<Part> contents;
  if (!object.items().empty()) contents.push_back({sequence("[", object.items(), "]")});
  if (!object.entries().empty()) contents.push_back({mapping("{", object.entries(), "}")});
  const Entries kwargs = object.kwargs();
  const auto kwarg = [kwargs](std::size_t index) {
    const auto [key, value] = kwargs.begin()[static_cast<std::ptrdiff_t>(index)];
    return Part{value, keyword(key.kind() == Kind::str ? key.as<std::string>() : detail::describe(key))};
  };
  Parts parts = joined({type ? Parts{} : listed({{object.recipe().callee, "class="}}),
                        parts_of(arguments_of(object)),
                        listed(std::move(contents)),
                        {kwargs.size(), kwarg},
                        state(object)});
  return abridge({std::move(open), std::move(parts), ")", Group::Shape::fields}, most_fields);
}

Parts PythonNotation::state(Value value) {
  State held = state_of(value, meter_);
  if (!held.other) return named(std::move(held.attributes), keyword);
  return {1, [other = *held.other](std::size_t) { return Part{other, "<state>="}; }};
}

std::string Reprs::operator()(Value value, const Writer* writer) {
  Output output(meter_.output(), writer);
  OneLine layout(output, ", ");
  printer_.print(value, layout);
  return output.finish();
}

}  // namespace brine::text
