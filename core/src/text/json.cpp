// Plain JSON. docs/json.md has the rules.

#include "text/literals.hpp"
#include "text/python_notation.hpp"

#include <brine/internal/number_text.hpp>
#include <brine/internal/numpy.hpp>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace brine::text {
namespace {

/// `text` is a float as Python or NumPy prints it.
std::string json_float(std::string text) {
  if (text == "nan") return R"("NaN")";
  if (text == "inf") return R"("Infinity")";
  if (text == "-inf") return R"("-Infinity")";
  return text;
}

std::string json_seconds(python::TimeDelta delta) {
  std::int64_t seconds = std::int64_t{delta.days} * 86'400 + delta.seconds;
  if (delta.microseconds == 0) return std::to_string(seconds);
  if (seconds >= 0) return fmt::format("{}.{:06}", seconds, delta.microseconds);
  return fmt::format("-{}.{:06}", -(seconds + 1), 1'000'000 - delta.microseconds);
}

/// Whether a key's text could be that of another key: it is not a str, or it holds a surrogate, which is spelled out.
bool may_collide(Value key) {
  const std::optional<Str> text = key.get_if<Str>();
  return !text || text->view().find('\xED') != std::string_view::npos;
}

class JsonNotation final : public Notation, private ArrayNotation {
 public:
  JsonNotation(Meter& meter, const JsonOptions& options)
      : ArrayNotation(meter), options_(options), colon_(options.indent == 0 ? ":" : ": "), reprs_(meter) {}

  Node expand(Value value, std::size_t /*depth*/) override {
    switch (value.kind()) {
      case Kind::none: return "null";
      case Kind::boolean: return value.as<bool>() ? "true" : "false";
      case Kind::integer:
      case Kind::big_integer: {
        std::string digits = integer_literal(value, meter_.limits(), meter_.work());
        return digits.find('x') == digits.npos ? digits : json_string(digits);
      }
      case Kind::floating: return json_float(detail::float_text(value.as<double>()));
      case Kind::complex: return complex(value.as<Complex>().real(), value.as<Complex>().imag());
      case Kind::str: return string(value.as<std::string_view>());
      case Kind::bytes:
      case Kind::bytearray: return raw(value.as<ByteSpan>());
      case Kind::tuple:
      case Kind::list:
      case Kind::set:
      case Kind::frozenset: return array(parts_of(value.as<Items>()));
      case Kind::dict: return dict(value);
      case Kind::global: return tagged("$global", global_name(value.as<Global>()));
      case Kind::object:
      case Kind::persistent: break;
    }
    return object(value);
  }

  std::string cycle(Value /*value*/, std::size_t levels) override { return tagged("$cycle", std::to_string(levels)); }

 private:
  static Group array(Parts parts) { return {"[", std::move(parts), "]"}; }
  static Group members(Parts parts) { return {"{", std::move(parts), "}", Group::Shape::fields}; }

  std::string string(std::string_view text) {
    meter_.work().spend(text.size());
    return json_string(text);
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
    if (keys_differ && std::ranges::none_of(entries.keys(), may_collide)) {
      return members({entries.size(), [this, entries](std::size_t index) {
                        const auto [key, value] = entries.begin()[static_cast<std::ptrdiff_t>(index)];
                        return Part{value, label(key.as<std::string_view>())};
                      }});
    }
    meter_.work().spend_nodes(entries.size() * (4 + std::bit_width(entries.size()) / 2));
    std::vector<std::string> labels;
    for (const Value key : entries.keys()) {
      labels.push_back(key.kind() == Kind::str ? label(key.as<std::string_view>()) : label(reprs_(key)));
      meter_.output().spend(labels.back().size());  // they are held until they are written
    }
    std::vector<std::string_view> sorted(labels.begin(), labels.end());
    std::ranges::sort(sorted);
    if (std::ranges::adjacent_find(sorted) != sorted.end()) return pairs(entries);
    return members({entries.size(), [this, entries, labels = std::move(labels)](std::size_t index) mutable {
                      meter_.output().refund(labels[index].size());
                      return Part{entries.begin()[static_cast<std::ptrdiff_t>(index)].value, std::move(labels[index])};
                    }});
  }

  Group pairs(Entries entries) {
    const auto pair = [this, entries](std::size_t index) {
      meter_.work().spend_nodes(8);
      const auto [key, value] = entries.begin()[static_cast<std::ptrdiff_t>(index)];
      return Part{array(listed({{key}, {value}}))};
    };
    return members(listed({{array({entries.size(), pair}), label("$pairs")}}));
  }

  Node object(Value value) {
    meter_.work().spend_nodes(Meter::object_cost);
    if (const std::optional<Value> other = replacement(value)) return *other;
    if (const auto persistent = value.get_if<Persistent>()) {
      return members(joined({listed({{persistent->id(), label("$persistent")}}), state(value)}));
    }
    std::optional<Node> known = meter_.attempt([&]() -> std::optional<Node> {
      if (const auto type = python::type_of(value)) return standard(value, *type);
      if (numpy::is_dtype(value)) return string(detail::read_numpy_dtype(value, meter_.limits(), meter_.work()).name());
      if (numpy::is_scalar(value)) return element(detail::read_numpy_scalar(value, meter_.limits(), meter_.work()));
      if (numpy::is_array(value)) return elements(detail::read_numpy_array(value, meter_.limits(), meter_.work()));
      return std::nullopt;
    });
    if (!known) return construction(value.as<Object>());
    // The one object in an array with no dimensions may be that array: it needs brackets, where a cycle is noticed.
    const Value* inner = std::get_if<Value>(&*known);
    const bool is_numpy =
        inner != nullptr && (numpy::is_array(inner->resolved()) || numpy::is_scalar(inner->resolved()));
    if (is_numpy) return array(listed({{*inner}}));
    return std::move(*known);
  }

  std::optional<Value> replacement(Value value) {
    if (!options_.replace) return std::nullopt;
    const auto known = replacements_.find(value.identity());
    if (known != replacements_.end()) return known->second;
    const std::optional<Value> other = options_.replace(value, scratch_);
    if (other) replacements_.emplace(other->identity(), std::nullopt);
    return replacements_.emplace(value.identity(), other).first->second;
  }

  Node construction(Object object) {
    const std::optional<Global> type = object.type();
    const Items arguments = arguments_of(object);
    std::vector<Part> parts;
    parts.push_back({type ? Node(global_name(*type)) : Node(object.recipe().callee), label("$class")});
    if (!arguments.empty()) parts.push_back({array(parts_of(arguments)), label("$args")});
    if (!object.kwargs().empty()) parts.push_back({mapping(object.kwargs(), false), label("$kwargs")});
    if (!object.items().empty()) parts.push_back({array(parts_of(object.items())), label("$items")});
    if (!object.entries().empty()) parts.push_back({mapping(object.entries(), false), label("$entries")});
    return members(joined({listed(std::move(parts)), state(object)}));
  }

  Parts state(Value value) {
    State held = state_of(value, meter_);
    const auto is_unfit = [](Entry entry) {
      return may_collide(entry.key) || entry.key.as<Str>().view().starts_with('$');
    };
    if (held.other || std::ranges::any_of(held.attributes, is_unfit))
      return listed({{*value.state(), label("$state")}});
    return named(std::move(held.attributes), [this](std::string_view name) { return label(name); });
  }

  /// Nothing for a zone that cannot be put into words; the object then shows it.
  std::optional<Node> moment(std::string text, const python::Time& time) {
    if (time.zone && !time.zone->offset && time.zone->key.empty()) return std::nullopt;
    return string(time.fold ? text += "[fold=1]" : text);
  }

  std::optional<Node> standard(Value value, python::Type type) {
    using namespace python;
    switch (type) {
      case Type::date: return string(to_string(meter_.view<Date>(value)));
      case Type::time: {
        const auto time = meter_.view<Time>(value);
        return moment(to_string(time), time);
      }
      case Type::datetime: {
        const auto datetime = meter_.view<DateTime>(value);
        return moment(to_string(datetime), datetime.time);
      }
      case Type::timedelta: return json_seconds(meter_.view<TimeDelta>(value));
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
      case Type::deque: return array(parts_of(meter_.view<Deque>(value).items));
      case Type::defaultdict: return mapping(meter_.view<DefaultDict>(value).entries, false);
      case Type::counter: return mapping(meter_.view<Counter>(value).entries, true);
      case Type::frozendict: return mapping(meter_.view<FrozenDict>(value).entries, true);
      case Type::array: return array(parts_of(meter_.view<Array>(value), meter_));
    }
    return std::nullopt;
  }

  Group row(Parts elements, const numpy::Array& /*array*/) override { return array(std::move(elements)); }

  Group record(Parts fields, const numpy::Dtype& dtype) override {
    const std::size_t size = fields.size;
    return members({size, [this, fields = std::move(fields), dtype](std::size_t index) {
                      return Part{fields.at(index).node, label(dtype.fields()[index].name)};
                    }});
  }

  Node plain(const numpy::Scalar& scalar) override {
    switch (scalar.dtype().kind()) {
      case numpy::Kind::boolean: return scalar.as<bool>() ? "true" : "false";
      case numpy::Kind::signed_integer:
      case numpy::Kind::unsigned_integer: return scalar.text();
      case numpy::Kind::floating: return json_float(scalar.text());
      case numpy::Kind::complex: {
        const auto number = scalar.as<std::complex<double>>();
        return complex(number.real(), number.imag());
      }
      case numpy::Kind::unicode: return string(scalar.as<std::string>());
      default: return string(scalar.text());
    }
  }

  Node raw(ByteSpan bytes) override {
    meter_.work().spend(bytes.size());
    return tagged("$bytes", '"' + base64(bytes) + '"');
  }

  Node masked() override { return "null"; }

  const JsonOptions& options_;
  std::string_view colon_;
  Reprs reprs_;
  Builder scratch_;
  std::unordered_map<const void*, std::optional<Value>> replacements_;
};

std::string write_json(Value value, const Writer* writer, const JsonOptions& options) {
  Meter meter(value, options.limits);
  JsonNotation notation(meter, options);
  Output output(meter.output(), writer);
  OneLine compact(output, ",");
  Fitted indented(output, 0, options.indent);
  Printer(notation, meter).print(value, options.indent == 0 ? static_cast<Layout&>(compact) : indented);
  return output.finish();
}

}  // namespace
}  // namespace brine::text

std::string brine::to_json(Value value, const JsonOptions& options) {
  return text::write_json(value, nullptr, options);
}

void brine::to_json(Value value, const Writer& output, const JsonOptions& options) {
  text::write_json(value, &output, options);
}
