// The lossless graph. docs/json.md has the format.

#include "text/literals.hpp"
#include "text/output.hpp"
#include "text/printer.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/json_text.hpp>
#include <brine/internal/number_text.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <deque>

namespace brine::text {
namespace {

/// Whether the contents that `copyreg._reconstructor` took from this base show as items or entries, or there are none.
bool is_implied_base(Value base) {
  const std::optional<Global> global = base.get_if<Global>();
  return global && global->module() == "builtins" &&
         (global->name() == "object" || global->name() == "list" || global->name() == "dict");
}

/// The last place up to `limit` that parts neither a character nor a high surrogate from what follows it.
std::size_t cut_before(std::string_view text, std::size_t limit) {
  const auto byte = [&](std::size_t place) { return static_cast<unsigned char>(text[place]); };
  while ((byte(limit) & 0xC0U) == 0x80) --limit;
  return byte(limit - 3) == 0xED && (byte(limit - 2) & 0xF0U) == 0xA0 ? limit - 3 : limit;
}

/// Numbers each node when it is first referred to, and writes the nodes in that order.
class GraphWriter {
 public:
  GraphWriter(const Writer& writer, detail::Budget& budget)
      : limits_(budget.limits()), work_(budget.work()), out_(budget.output(), &writer) {}

  void write(Value root, Items calls) {
    out_ << R"({"root": )";
    value(root);
    list("calls", calls);
    out_ << R"(, "nodes": [)";
    for (std::string_view separator = "\n"; !unwritten_.empty(); unwritten_.pop_front(), separator = ",\n") {
      out_ << separator;
      node(unwritten_.front());
    }
    out_ << "]}";
    out_.finish();
  }

 private:
  void string(std::string_view text) {
    constexpr std::size_t block = 64U << 10U;
    work_.spend(cost_of_escaping(text));
    if (text.size() <= block) {
      out_ << quoted(text);
      return;
    }
    out_ << "\"";
    while (!text.empty()) {
      const std::size_t size = text.size() <= block ? text.size() : cut_before(text, block);
      const std::string_view part = quoted(text.substr(0, size));
      out_ << part.substr(1, part.size() - 2);
      text.remove_prefix(size);
    }
    out_ << "\"";
  }

  std::string_view quoted(std::string_view text) {
    quoted_.clear();
    detail::append_json_string(quoted_, text, detail::JsonSurrogates::keep);
    return quoted_;
  }

  void binary(ByteSpan bytes) {
    constexpr std::size_t block = 3U << 14U;
    work_.spend(bytes.size());
    out_ << "\"";
    for (; bytes.size() > block; bytes = bytes.subspan(block)) out_ << base64(bytes.first(block));
    out_ << base64(bytes) << "\"";
  }

  void value(Value v) {
    work_.spend_nodes(v.kind() == Kind::floating ? 6 : v.kind() == Kind::complex ? 12 : 1);  // digits are slow to find
    switch (v.kind()) {
      case Kind::none: out_ << "null"; return;
      case Kind::boolean: out_ << (v.as<bool>() ? "true" : "false"); return;
      case Kind::str: string(v.as<Str>().view()); return;
      case Kind::integer:
      case Kind::big_integer: out_ << R"({"int": ")" << integer_literal(v, limits_, work_) << "\""; break;
      case Kind::floating: out_ << R"({"float": ")" << detail::float_text(v.as<double>()) << "\""; break;
      case Kind::complex:
        out_ << R"({"complex": [")" << detail::float_text(v.as<Complex>().real()) << R"(", ")"
             << detail::float_text(v.as<Complex>().imag()) << "\"]";
        break;
      case Kind::bytes:
        out_ << R"({"bytes": )";
        binary(v.as<Bytes>().view());
        break;
      case Kind::global:
        out_ << R"({"global": [)";
        string(v.as<Global>().module());
        out_ << ", ";
        string(v.as<Global>().name());
        out_ << "]";
        break;
      default: out_ << R"({"ref": )" << std::to_string(number_of(v));
    }
    out_ << "}";
  }

  std::size_t number_of(Value v) {
    const auto [place, is_new] = numbers_.try_emplace(v.identity(), numbers_.size());
    if (is_new) {
      work_.spend(detail::price::copied_node);
      unwritten_.push_back(v);
    }
    return place->second;
  }

  Output& field(std::string_view name) { return out_ << ", \"" << name << "\": "; }

  void field(std::string_view name, Value v) {
    field(name);
    value(v);
  }

  void list(std::string_view name, Items items) {
    if (items.empty()) return;
    field(name);
    std::string_view separator = "[";
    for (const Value item : items) {
      out_ << std::exchange(separator, ", ");
      value(item);
    }
    out_ << "]";
  }

  void pairs(std::string_view name, Entries entries) {
    if (entries.empty()) return;
    field(name);
    std::string_view separator = "[[";
    for (const Entry entry : entries) {
      out_ << std::exchange(separator, "], [");
      value(entry.key);
      out_ << ", ";
      value(entry.value);
    }
    out_ << "]]";
  }

  void object(Object made) {
    const Recipe recipe = made.recipe();
    field("class", recipe.callee);
    field("via") << (recipe.via == Via::call ? R"("call")" : R"("new")");
    list("args", recipe.args);
    pairs("kwargs", recipe.kwargs);
    list("items", made.items());
    pairs("entries", made.entries());
    if (recipe.base && !is_implied_base(*recipe.base)) field("base", *recipe.base);
  }

  void node(Value v) {
    out_ << R"({"type": ")";
    if (const auto made = v.get_if<Object>()) {
      out_ << "object\"";
      object(*made);
    } else if (const auto persistent = v.get_if<Persistent>()) {
      out_ << "persistent\"";
      field("id", persistent->id());
    } else if (const auto dict = v.get_if<Dict>()) {
      out_ << (dict->is_ordered() ? "ordereddict\"" : "dict\"");
      pairs("entries", *dict);
    } else if (const auto bytes = v.get_if<ByteArray>()) {
      out_ << "bytearray\"";
      field("data");
      binary(bytes->view());
    } else {
      out_ << name_of(v.kind()) << "\"";
      list("items", v.as<Items>());
    }
    list("earlier_states", v.earlier_states());
    if (const std::optional<Value> state = v.state()) field("state", *state);
    if (const auto made = v.get_if<Object>()) list("calls", made->calls());
    out_ << "}";
  }

  const Limits& limits_;
  detail::Account& work_;
  Output out_;
  boost::unordered_flat_map<const void*, std::size_t> numbers_;
  std::deque<Value> unwritten_;
  std::string quoted_;
};

std::string graph_text(Value root, Items calls, detail::Budget& budget) {
  std::string json;
  const Writer keep = [&](ByteSpan bytes) {
    budget.memory().spend(bytes.size());
    json += chars_of(bytes);
  };
  GraphWriter(keep, budget).write(root, calls);
  return json;
}

/// The root alone may be a small part of what is printed.
detail::Budget budget_for_graph(const Document& document, const Limits& limits) {
  if (document.calls().empty()) return detail::EntryPoint::budget_for(document.root(), limits);
  return detail::EntryPoint::budget(limits, document.bytes_read());
}

}  // namespace
}  // namespace brine::text

std::string brine::to_graph_json(Value root, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget_for(root, limits);
  return text::graph_text(root, {}, budget);
}

void brine::to_graph_json(Value root, const Writer& output, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget_for(root, limits);
  text::GraphWriter(output, budget).write(root, {});
}

std::string brine::to_graph_json(const Document& document, const Limits& limits) {
  detail::Budget budget = text::budget_for_graph(document, limits);
  return text::graph_text(document.root(), document.calls(), budget);
}

void brine::to_graph_json(const Document& document, const Writer& output, const Limits& limits) {
  detail::Budget budget = text::budget_for_graph(document, limits);
  text::GraphWriter(output, budget).write(document.root(), document.calls());
}
