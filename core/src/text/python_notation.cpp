#include "text/python_notation.hpp"

#include "text/literals.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/known_type.hpp>

#include <algorithm>

namespace brine::text {
namespace {

constexpr std::size_t most_text_bytes = 200;
constexpr std::size_t most_binary_bytes = 48;
constexpr std::size_t most_levels = 16;
constexpr std::size_t most_parts_in_all = 10'000;

bool is_name(Value key) { return key.kind() == Kind::str; }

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
    case Kind::bytearray: return bytes(value.as<ByteSpan>(), "bytearray(", ")");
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
    case Kind::global:
      meter_.spend_on_text(value.as<Global>().module());
      meter_.spend_on_text(value.as<Global>().name());
      return global_literal(value.as<Global>());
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

Node PythonNotation::str(std::string_view text, std::string open, std::string close) {
  std::size_t shown = is_abridged() ? std::min(text.size(), most_text_bytes) : text.size();
  while (shown < text.size() && (static_cast<unsigned char>(text[shown]) & 0xC0U) == 0x80) ++shown;
  if (shown < text.size()) close.insert(0, fmt::format("... ({} more bytes)", text.size() - shown));
  meter_.work().spend(shown / 8);
  const char quote = quote_for(text.substr(0, shown));
  const auto append = [quote](std::string& out, std::string_view piece) { append_str_characters(out, piece, quote); };
  return meter_.spelled(std::move(open += quote), text.substr(0, shown), true, append, quote + close);
}

Node PythonNotation::bytes(ByteSpan data, std::string open, std::string close) {
  const std::string_view shown = chars_of(data).substr(0, is_abridged() ? most_binary_bytes : data.size());
  if (shown.size() < data.size()) close.insert(0, fmt::format("... ({} more bytes)", data.size() - shown.size()));
  meter_.work().spend(shown.size() / 8);
  const char quote = quote_for(shown);
  const auto append = [quote](std::string& out, std::string_view piece) { append_bytes_characters(out, piece, quote); };
  return meter_.spelled(std::move((open += 'b') += quote), shown, false, append, quote + close);
}

std::string PythonNotation::keyword(std::string_view name) {
  meter_.spend_on_text(name);
  return printable(name) + '=';
}

Node PythonNotation::object(Value value) {
  meter_.work().spend(detail::price::printed_object);
  if (options_ != nullptr && options_->describe) {
    if (const std::optional<std::string> summary = options_->describe(value)) {
      meter_.work().spend(summary->size(), detail::price::summary_byte);
      return printable(*summary);
    }
  }
  if (value.kind() == Kind::object && !value.as<Object>().calls().empty()) return construction(value.as<Object>());
  std::optional<Node> node = meter_.attempt([&]() -> std::optional<Node> {
    if (const auto type = python::type_of(value)) return standard(value.as<Object>(), *type);
    if (numpy::is_array(value)) return numpy_array(value);
    if (numpy::is_scalar(value)) return numpy_scalar(value);
    if (!numpy::is_dtype(value)) return objects_ == Objects::as_read ? known(value) : std::nullopt;
    const std::string name = detail::read_numpy_dtype(value, meter_.limits(), meter_.work()).name();
    return fmt::format("dtype({})", name.find_first_of("[{(") == 0 ? printable(name) : str_literal(name));
  });
  if (node) return std::move(*node);
  if (const auto persistent = value.get_if<Persistent>()) {
    Fragments parts = joined({listed({{persistent->id()}}), state(value, detail::Runs(value, meter_.work()))});
    return abridge({"persistent_id(", std::move(parts), ")", Group::Shape::fields}, most_fields);
  }
  return construction(value.as<Object>());
}

/// An object of a known type, as Python code sees it.
std::optional<Node> PythonNotation::known(Value object) {
  const KnownType* row = known_type_of(object);
  if (row == nullptr) return std::nullopt;
  // Even `repr` abridges a tensor, as PyTorch's does.
  const bool abridges = is_abridged() || (options_ == nullptr && row->role == Role::array);
  if (row->repr) return lines_of(row->repr(object, meter_.views(), abridges));
  const Reading reading = reading_of(object);
  if (reading.is_guess || reading.is_partial || reading.content.is(object)) return std::nullopt;
  if (reading.role == Role::sequence) return sequence("[", reading.content.as<Items>(), "]");
  if (reading.role == Role::mapping) return mapping("{", reading.content.as<Entries>(), "}");
  if (reading.role != Role::record) return reading.content;

  const std::optional<Global> type = object.as<Object>().type();
  if (!row->name && !type) return std::nullopt;  // its class was computed
  const auto fields = reading.content.as<Entries>();
  const auto field = [this, fields](std::size_t index) {
    const auto [name, value] = fields.begin()[static_cast<std::ptrdiff_t>(index)];
    return Fragment{value, keyword(is_name(name) ? name.as<std::string>() : detail::describe(name))};
  };
  const std::string name = row->name ? row->name(object.as<Object>()) : qualified_name(*type);
  meter_.spend_on_text(name);
  return abridge({printable(name) + '(', {fields.size(), field}, ")", Group::Shape::fields}, most_fields);
}

/// Text that a row wrote, made safe for a terminal but for its line ends.
Node PythonNotation::lines_of(std::string_view text) {
  meter_.spend_on_text(text);
  std::string safe;
  for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n')) {
    safe += printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return safe + printable(text);
}

Node PythonNotation::construction(Object object) {
  const std::optional<Global> type = object.type();
  const detail::Runs runs(object, meter_.work());
  std::string open = "<computed>(";
  if (type) open = type->is("types", "SimpleNamespace") ? "namespace(" : printable(qualified_name(*type)) + '(';
  meter_.work().spend(open.size());

  std::vector<Fragment> contents;
  if (!object.items().empty()) contents.push_back({sequence("[", object.items(), "]")});
  if (!object.entries().empty()) contents.push_back({mapping("{", object.entries(), "}")});
  const Entries kwargs = object.kwargs();
  const auto kwarg = [this, kwargs](std::size_t index) {
    const auto [key, value] = kwargs.begin()[static_cast<std::ptrdiff_t>(index)];
    return Fragment{value, keyword(key.kind() == Kind::str ? key.as<std::string>() : detail::describe(key))};
  };
  Fragments parts =
      joined({type ? Fragments{} : listed({{object.recipe().callee, "class="}}),
              parts_of(arguments_of(object)),
              listed(std::move(contents)),
              {kwargs.size(), kwarg},
              state(object, runs),
              object.calls().empty() ? Fragments() : listed({{sequence("[", object.calls(), "]"), "<calls>="}})});
  return abridge({std::move(open), std::move(parts), ")", Group::Shape::fields}, most_fields);
}

Fragments PythonNotation::state(Value value, const detail::Runs& runs) {
  return state_of(value, runs, meter_, is_name, [this](std::string_view name) { return keyword(name); }, "<state>=");
}

std::string Reprs::operator()(Value value, const Writer* writer) {
  Output output(meter_.output(), writer, &meter_.budget().memory());
  OneLine lines(output, ", ");
  printer_.print(value, lines);
  return output.finish();
}

}  // namespace brine::text
