// Plain JSON. docs/json.md has the rules.

#include "text/literals.hpp"
#include "text/plain_json.hpp"
#include "text/python_notation.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/json_text.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/time_text.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/known_type.hpp>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace brine::text {
namespace {

using detail::Place;

bool is_member_name(Value key) { return key.kind() == Kind::str && is_attribute_label(key.as<Str>().view()); }

/// Any other zone may hold more than a key and an offset say, so plain JSON writes it out.
bool has_standard_zone(Value time) {
  const Tuple args = time.as<Object>().args();
  return args.size() != 2 || args[1].kind() != Kind::object || python::type_of(args[1]) == python::Type::timezone;
}

class JsonNotation final : public Notation, private ArrayNotation, private PlainJson::Glancer {
 public:
  JsonNotation(Meter& meter, const JsonOptions& options)
      : ArrayNotation(meter),
        options_(options),
        colon_(options.indent == 0 ? ":" : ": "),
        plain_(meter, *this, options),
        reprs_(meter, options.data ? Objects::as_read : Objects::as_saved) {}

  Node expand(Value value, std::size_t /*depth*/) override {
    switch (value.kind()) {
      case Kind::none: return "null";
      case Kind::boolean: return value.as<bool>() ? "true" : "false";
      case Kind::integer:
      case Kind::big_integer: {
        std::string digits = integer_literal(value, meter_.limits(), meter_.work());
        return digits.find('x') == digits.npos ? digits : json_string(digits);
      }
      case Kind::floating: return json_float(detail::float_text(value.as<double>()), options_.data);
      case Kind::complex: return complex(value.as<Complex>().real(), value.as<Complex>().imag());
      case Kind::str: return long_string(value.as<std::string_view>());
      case Kind::bytes:
      case Kind::bytearray: return raw(value.as<ByteSpan>());
      case Kind::tuple:
      case Kind::list:
      case Kind::set:
      case Kind::frozenset: return array(value.as<Items>());
      case Kind::dict: return dict(value);
      case Kind::global:
        if (options_.data && !reading_of(value).content.is(value)) return reading_of(value).content;
        return tagged("$global", global_name(value.as<Global>()));
      case Kind::object:
      case Kind::persistent: break;
    }
    return object(value);
  }

  std::string cycle(Value /*value*/, std::size_t levels) override { return tagged("$cycle", std::to_string(levels)); }

 private:
  static Group array(Fragments parts) { return {"[", std::move(parts), "]"}; }
  static Group members(Fragments parts) { return {"{", std::move(parts), "}", Group::Shape::fields}; }

  Group array(Items items) {
    Fragments parts = parts_of(items);
    parts.shortcut = [this, items](std::size_t first, std::string_view separator, std::string& json) {
      return plain_.items(items, first, separator, json);
    };
    return array(std::move(parts));
  }

  std::string string(std::string_view text) {
    meter_.spend_on_text(text);
    return json_string(text);
  }
  /// For text that lives as long as the document.
  Node long_string(std::string_view text) {
    const auto append = [](std::string& json, std::string_view piece) { detail::append_json_characters(json, piece); };
    return meter_.spelled("\"", text, true, append, "\"");
  }
  std::string label(std::string_view name) { return string(name) += colon_; }
  std::string tagged(std::string_view tag, std::string_view json) { return fmt::format("{{{}{}}}", label(tag), json); }
  std::string global_name(Global global) { return string(fmt::format("{}.{}", global.module(), global.name())); }
  Node complex(double real, double imag) { return members(listed({{real, label("real")}, {imag, label("imag")}})); }
  Node bounds(Value start, Value stop, Value step) {
    return members(listed({{start, label("start")}, {stop, label("stop")}, {step, label("step")}}));
  }

  Node dict(Value value) {
    const auto entries = value.as<Dict>();
    const std::optional<Value> state = value.state();
    if (!state || state->is_none()) return mapping(entries, true);
    // An OrderedDict's attributes go beside its entries, unless one of those has the name that they need.
    Group group = entries.contains("$state") ? pairs(entries) : mapping(entries, true);
    return members(joined({std::move(group.parts), listed({{*state, label("$state")}})}));
  }

  Group mapping(Entries entries, bool keys_differ) {
    if (plain_.are_labels(entries, keys_differ)) {
      const auto member = [this, entries](std::size_t index) {
        const auto [key, value] = entries.begin()[static_cast<std::ptrdiff_t>(index)];
        return Fragment{value, label(key.as<std::string_view>())};
      };
      const auto shortcut = [this, entries](std::size_t first, std::string_view separator, std::string& json) {
        return plain_.entries(entries, first, separator, json);
      };
      return members({entries.size(), member, shortcut});
    }
    meter_.work().spend_nodes(entries.size() * (4 + std::bit_width(entries.size()) / 2));
    std::vector<std::string> labels;
    labels.reserve(entries.size());
    for (const Value key : entries.keys()) {
      labels.push_back(key.kind() == Kind::str ? label(key.as<std::string_view>()) : label(reprs_(key)));
      meter_.budget().memory().spend(labels.back().size());  // they are held until they are written
    }
    std::vector<std::string_view> sorted(labels.begin(), labels.end());
    std::ranges::sort(sorted);
    if (std::ranges::adjacent_find(sorted) != sorted.end()) {
      for (const std::string& unused : labels) meter_.budget().memory().refund(unused.size());
      return pairs(entries);
    }
    return members({entries.size(), [this, entries, labels = std::move(labels)](std::size_t index) mutable {
                      meter_.budget().memory().refund(labels[index].size());
                      return Fragment{entries.begin()[static_cast<std::ptrdiff_t>(index)].value,
                                      std::move(labels[index])};
                    }});
  }

  Group pairs(Entries entries) {
    const auto pair = [this, entries](std::size_t index) {
      meter_.work().spend_nodes(8);
      const auto [key, value] = entries.begin()[static_cast<std::ptrdiff_t>(index)];
      return Fragment{array(listed({{key}, {value}}))};
    };
    return members(listed({{array({entries.size(), pair}), label("$pairs")}}));
  }

  Node object(Value value) {
    meter_.work().spend(detail::price::printed_object);
    if (const std::optional<Value> other = replacement(value)) return *other;
    if (value.kind() == Kind::object && !value.as<Object>().calls().empty()) return construction(value.as<Object>());
    std::optional<Node> known = meter_.attempt([&]() -> std::optional<Node> {
      if (const auto type = python::type_of(value)) return standard(value, *type);
      if (numpy::is_dtype(value)) return string(detail::read_numpy_dtype(value, meter_.limits(), meter_.work()).name());
      if (numpy::is_scalar(value)) return element(detail::read_numpy_scalar(value, meter_.limits(), meter_.work()));
      if (numpy::is_array(value)) return numpy_array(value);
      return options_.data ? data(value) : std::nullopt;
    });
    if (!known) return value.kind() == Kind::object ? construction(value.as<Object>()) : persistent(value);
    // The one object in an array with no dimensions may be that array: it needs brackets, where a cycle is noticed.
    const Value* inner = std::get_if<Value>(&*known);
    const bool is_numpy =
        inner != nullptr && (numpy::is_array(inner->resolved()) || numpy::is_scalar(inner->resolved()));
    if (is_numpy) return array(listed({{*inner}}));
    return std::move(*known);
  }

  Node numpy_array(Value value) {
    const numpy::Array view = detail::read_numpy_array(value, meter_.limits(), meter_.work());
    const std::vector<Value> own = numpy::own_state(value);
    if (own.empty()) return elements(view);
    std::vector<Fragment> parts;
    if (view.subclass()) parts.push_back({global_name(*view.subclass()), label("$class")});
    parts.push_back({elements(view), label("$elements")});
    std::vector<Fragment> state;
    state.reserve(own.size());
    for (const Value part : own) state.push_back({part});
    parts.push_back({own.size() == 1 ? Node(own.front()) : array(listed(std::move(state))), label("$state")});
    return members(listed(std::move(parts)));
  }

  /// What Python code sees in an object, if that is known and is all of it.
  std::optional<Node> data(Value value) {
    const Reading reading = reading_of(value);
    if (reading.is_guess || reading.is_partial) return std::nullopt;
    switch (reading.role) {
      case Role::time: return time(reading);
      case Role::sequence: return array(reading.content.as<Items>());
      case Role::mapping: return mapping(reading.content.as<Entries>(), false);
      case Role::record: return mapping(reading.content.as<Entries>(), true);
      case Role::table: return array(elements_of(value).as<Items>());
      case Role::array: return elements(detail::read_numpy_array(elements_of(value), meter_.limits(), meter_.work()));
      default: return reading.content.is(value) ? std::nullopt : std::optional<Node>(reading.content);
    }
  }

  /// Nothing for a zone that cannot be put into words; the object then shows it.
  std::optional<Node> time(const Reading& reading) {
    if (python::type_of(reading.content) == python::Type::timedelta)
      return detail::seconds_text(reading, meter_.views());
    const std::optional<std::string> text = detail::time_text(reading, meter_.views(), detail::Fold::always);
    return text ? std::optional<Node>(string(*text)) : std::nullopt;
  }

  std::optional<Value> replacement(Value value) {
    if (!options_.replace) return std::nullopt;
    if (!asked_.insert(value.identity())) {
      const auto known = replacements_.find(value.identity());
      return known != replacements_.end() ? std::optional(known->second) : std::nullopt;
    }
    const std::optional<Value> other = options_.replace(value, scratch_);
    if (!other) return std::nullopt;
    if (other->identity() != nullptr) asked_.insert(other->identity());
    return replacements_.emplace(value.identity(), *other).first->second;
  }

  /// Of all that `object` can make, the two that fill large files: one word or number, and an instance that holds only
  /// attributes.
  PlainJson::Glance glance(Object instance) override {
    const Value value = instance;
    meter_.work().spend(detail::price::printed_part);
    if (!value.resolved().is(value) || replacement(value)) return {};
    if (const KnownType* row = known_type_of(value)) {
      if (row->role != Role::time && row->role != Role::text && !numpy::is_scalar(value)) return {};
      Node node = object(value);
      std::string* text = std::get_if<std::string>(&node);
      return text != nullptr ? PlainJson::Glance{glanced_text_ = std::move(*text)} : PlainJson::Glance{};
    }
    const detail::Runs runs(value, meter_.work());
    const bool has_one_dict = runs.size() == 1 && runs[0].place() == Place::attributes && !runs[0].whole().is_none();
    if (!has_one_dict) return {};
    if (options_.data) return {{}, runs[0].whole().as<Dict>()};
    if (const Global type = *instance.type(); !Value(type).is(glanced_type_)) {
      glanced_class_ = label("$class") + global_name(type);
      glanced_type_ = type;
    }
    return {glanced_class_, runs[0].whole().as<Dict>()};
  }

  Node persistent(Value value) {
    const detail::Runs runs(value, meter_.work());
    return members(joined({listed({{value.as<Persistent>().id(), label("$persistent")}}), state(value, runs)}));
  }

  Node construction(Object object) {
    const std::optional<Global> type = object.type();
    const detail::Runs runs(object, meter_.work());
    std::vector<Fragment> parts;
    parts.push_back({type ? Node(global_name(*type)) : Node(object.recipe().callee), label("$class")});
    if (const Items arguments = arguments_of(object); !arguments.empty()) {
      parts.push_back({array(arguments), label("$args")});
    }
    for (const auto& [place, name] : {std::pair(Place::kwargs, "$kwargs"), std::pair(Place::items, "$items"),
                                      std::pair(Place::entries, "$entries")}) {
      const detail::Run* run = runs.find(place);
      if (run == nullptr) continue;
      parts.push_back({run->has_keys() ? mapping(run->whole().as<Entries>(), false) : array(run->whole().as<Items>()),
                       label(name)});
    }
    const Fragments calls = object.calls().empty() ? Fragments() : listed({{array(object.calls()), label("$calls")}});
    return members(joined({listed(std::move(parts)), state(object, runs), calls}));
  }

  Fragments state(Value value, const detail::Runs& runs) {
    const auto name = [this](std::string_view text) { return label(text); };
    return state_of(value, runs, meter_, is_member_name, name, label("$state"));
  }

  std::optional<Node> standard(Value value, python::Type type) {
    using namespace python;
    switch (type) {
      case Type::date:
      case Type::time:
      case Type::datetime:
      case Type::timedelta: return options_.data || has_standard_zone(value) ? time({Role::time, value}) : std::nullopt;
      case Type::timezone: return string(to_string(meter_.view<TimeZone>(value)));
      case Type::decimal: return string(to_string(meter_.view<Decimal>(value)));
      case Type::fraction: {
        const auto fraction = meter_.view<Fraction>(value);
        return string(integer_literal(fraction.numerator(), meter_.limits(), meter_.work()) + '/' +
                      integer_literal(fraction.denominator(), meter_.limits(), meter_.work()));
      }
      case Type::uuid: return string(to_string(meter_.view<Uuid>(value)));
      case Type::path: return string(meter_.view<Path>(value).text);
      case Type::range: {
        const auto [start, stop, step] = meter_.view<Range>(value);
        return bounds(start, stop, step);
      }
      case Type::slice: {
        const auto [start, stop, step] = meter_.view<Slice>(value);
        return bounds(start, stop, step);
      }
      case Type::array: return array(parts_of(meter_.view<Array>(value), meter_));
      default: return data(value);
    }
  }

  Group row(Fragments elements, const numpy::Array& /*array*/) override { return array(std::move(elements)); }

  std::size_t append_elements(const numpy::Array& array, std::size_t first, std::size_t count,
                              std::string_view separator, std::string& json) override {
    return plain_.numbers(array, first, count, separator, json);
  }

  Group record(Fragments fields, const numpy::Dtype& dtype) override {
    const std::size_t size = fields.size;
    return members({size, [this, fields = std::move(fields), dtype](std::size_t index) {
                      return Fragment{fields.at(index).node, label(dtype.fields()[index].name)};
                    }});
  }

  Node plain(const numpy::Scalar& scalar) override {
    switch (scalar.dtype().kind()) {
      case numpy::Kind::boolean: return scalar.as<bool>() ? "true" : "false";
      case numpy::Kind::signed_integer:
      case numpy::Kind::unsigned_integer: return scalar.text();
      case numpy::Kind::floating: return json_float(scalar.text(), options_.data);
      case numpy::Kind::complex: {
        const auto number = scalar.as<std::complex<double>>();
        return complex(number.real(), number.imag());
      }
      case numpy::Kind::unicode: return string(scalar.as<std::string>());
      default: return options_.data && scalar.text() == "NaT" ? "null" : string(scalar.text());
    }
  }

  Node raw(ByteSpan bytes) override {
    const auto append = [](std::string& json, std::string_view piece) { json += base64(bytes_of(piece)); };
    return meter_.spelled('{' + label("$bytes") + '"', chars_of(bytes), false, append, "\"}");
  }

  Node masked() override { return "null"; }

  const JsonOptions& options_;
  std::string_view colon_;
  Builder scratch_;
  PlainJson plain_;  // its threads may be reading values of `scratch_` when it is destroyed
  Reprs reprs_;
  detail::NodeSet asked_;  // for a replacement
  std::unordered_map<const void*, Value> replacements_;
  std::string glanced_text_;
  Value glanced_type_;
  std::string glanced_class_;
};

std::string print_json(Value value, JsonNotation& notation, Meter& meter, std::size_t indent, const Writer* writer,
                       Rehearsal* rehearsal = nullptr) {
  Output output(meter.output(), writer, &meter.budget().memory());
  OneLine compact(output, ",");
  Indented indented(output, indent);
  Printer(notation, meter, rehearsal).print(value, indent == 0 ? static_cast<Lines&>(compact) : indented);
  return output.finish();
}

std::string write_json(Value value, const Writer* writer, const JsonOptions& options) {
  detail::Budget budget = detail::EntryPoint::budget_for(value, options.limits);
  Meter meter(budget);
  JsonNotation notation(meter, options);
  if (Rehearsal rehearsal(value, budget); rehearsal.is_needed()) {
    const Writer discard = [](ByteSpan /*text*/) {};
    print_json(value, notation, meter, options.indent, &discard, &rehearsal);
    rehearsal.finish();
  }
  return print_json(value, notation, meter, options.indent, writer);
}

}  // namespace
}  // namespace brine::text

std::string brine::detail::data_json(Value value, Budget& budget) {
  const JsonOptions options{.data = true};
  text::Meter meter(budget);
  text::JsonNotation notation(meter, options);
  return text::print_json(value, notation, meter, 0, nullptr);
}

std::string brine::to_json(Value value, const JsonOptions& options) {
  return text::write_json(value, nullptr, options);
}

void brine::to_json(Value value, const Writer& output, const JsonOptions& options) {
  text::write_json(value, &output, options);
}
