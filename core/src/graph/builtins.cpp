#include "graph/builtins.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

struct BuiltinName {
  std::string_view module;
  std::string_view name;
  Builtin builtin;
};

constexpr std::array<BuiltinName, 19> builtin_names{{
    {"builtins", "object", Builtin::object},
    {"builtins", "list", Builtin::list},
    {"builtins", "dict", Builtin::dict},
    {"builtins", "set", Builtin::set},
    {"builtins", "frozenset", Builtin::frozenset},
    {"builtins", "complex", Builtin::complex},
    {"builtins", "bytes", Builtin::bytes},
    {"builtins", "bytearray", Builtin::bytearray},
    {"builtins", "getattr", Builtin::getattr},
    {"_codecs", "encode", Builtin::encode},
    {"collections", "OrderedDict", Builtin::ordered_dict},
    {"copyreg", "_reconstructor", Builtin::reconstructor},
    {"copyreg", "__newobj__", Builtin::newobj},
    {"copyreg", "__newobj_ex__", Builtin::newobj_ex},
    {"functools", "partial", Builtin::partial},
    {"dill._dill", "_get_attr", Builtin::dill_get_attr},
    {"dill.dill", "_get_attr", Builtin::dill_get_attr},
    {"dill._dill", "_import_module", Builtin::dill_import_module},
    {"dill.dill", "_import_module", Builtin::dill_import_module},
}};

/// One call of a global or object.
class Call {
 public:
  Call(Graph& graph, Cell callee, Cell args) : graph_(graph), callee_(callee), tuple_(args), args_(items_of(args)) {}

  Cell resolve() {
    switch (builtin_of(global_named_by(callee_))) {
      case Builtin::set: return set(Tag::set);
      case Builtin::frozenset: return set(Tag::frozenset);
      case Builtin::complex: return complex();
      case Builtin::bytes: return bytes();
      case Builtin::bytearray: return bytearray();
      case Builtin::encode: return encode();
      case Builtin::ordered_dict: return ordered_dict();
      case Builtin::reconstructor: return reconstruct();
      case Builtin::newobj: return newobj();
      case Builtin::newobj_ex: return newobj_ex();
      case Builtin::getattr: return getattr();
      case Builtin::dill_get_attr: return module_attribute();
      default: return callee_.is(Tag::object) ? call_partial() : record();
    }
  }

 private:
  Cell record() { return graph_.object(callee_, Via::call, tuple_); }

  Cell record_meaning(Cell plain) {
    const Cell made = record();
    graph_.extra(made.node<ObjectNode>()).plain = plain;
    return made;
  }

  [[nodiscard]] std::string_view name() const { return text_of(global_named_by(callee_).node<GlobalNode>().name); }

  void require_args(std::size_t least, std::size_t most) const {
    if (args_.size() < least || args_.size() > most) {
      graph_.refuse("{}() cannot be called with {} arguments", name(), args_.size());
    }
  }

  [[noreturn]] void refuse_argument(Cell argument) const {
    graph_.refuse("{}() cannot take {}", name(), describe(value_of(argument)));
  }

  /// What Python's `iter` yields.
  Cells iterate(Cell iterable) {
    if (iterable.is_any<Tag::tuple, Tag::list, Tag::dict, Tag::set, Tag::frozenset>()) {
      graph_.work().spend_nodes(items_of(iterable).size());
      return items_of(iterable);
    }
    if (!iterable.is_any<Tag::str, Tag::bytes, Tag::bytearray>()) refuse_argument(iterable);
    std::string_view rest = text_of(iterable);
    graph_.work().spend_nodes(rest.size());
    Cell* items = graph_.arena().array<Cell>(rest.size());
    std::size_t count = 0;
    while (!rest.empty()) {
      const std::string_view from = rest;
      if (iterable.is(Tag::str)) {
        take_code_point(rest);
        items[count++] = graph_.string(Tag::str, from.substr(0, from.size() - rest.size()));
      } else {
        rest.remove_prefix(1);
        items[count++] = Cell::small_int(static_cast<unsigned char>(from.front()));
      }
    }
    return {items, count};
  }

  Cell set(Tag tag) {
    require_args(0, 1);
    return graph_.set(tag, args_.empty() ? Cells() : iterate(args_[0]));
  }

  [[nodiscard]] double real_argument(std::size_t index) const {
    if (index >= args_.size()) return 0;
    const Cell part = args_[index];
    if (!part.is_any<Tag::floating, Tag::nan, Tag::boolean, Tag::small_int>()) refuse_argument(part);
    return value_of(part).as<double>();
  }

  Cell complex() {
    require_args(0, 2);
    if (args_.size() == 1 && args_[0].is(Tag::complex)) return args_[0];
    return graph_.complex(real_argument(0), real_argument(1));
  }

  /// The content of `bytes(source)`, which nothing can change later.
  std::string_view content_of(Cell source) {
    if (source.is(Tag::bytes)) return text_of(source);
    if (source.is(Tag::bytearray)) return graph_.arena().copy(text_of(source));
    if (source.is(Tag::str)) refuse_argument(source);
    const Cells items = iterate(source);
    char* content = graph_.arena().array<char>(items.size());
    std::ranges::transform(items, content, [&](Cell item) { return byte_of(graph_, item); });
    return {content, items.size()};
  }

  Cell bytes() {
    require_args(0, 1);
    return graph_.string(Tag::bytes, args_.empty() ? std::string_view() : content_of(args_[0]));
  }

  static bool names_latin1(Cell encoding) {
    return encoding.is(Tag::str) && (text_of(encoding) == "latin1" || text_of(encoding) == "latin-1");
  }

  std::string_view to_latin1(std::string_view text) {
    graph_.work().spend(text.size());
    if (is_ascii(text)) return text;
    char* encoded = graph_.arena().array<char>(text.size());
    std::size_t size = 0;
    unsigned high_bits = 0;
    bool is_beyond_latin1 = false;
    // Binary data has no pattern for a branch to predict, so a lead byte is written too, and then overwritten.
    for (const char unit : text) {
      const auto byte = static_cast<unsigned char>(unit);
      const bool is_lead = byte >= 0xC0;
      is_beyond_latin1 |= byte > 0xC3;
      encoded[size] = static_cast<char>(byte | high_bits);
      high_bits = is_lead ? (byte & 1U) << 6U : 0;
      size += is_lead ? 0 : 1;
    }
    if (is_beyond_latin1) graph_.refuse("{}() was given text that Latin-1 cannot encode", name());
    return {encoded, size};
  }

  Cell bytearray() {
    require_args(0, 2);
    if (args_.empty()) return graph_.bytearray({});
    if (!args_[0].is(Tag::str)) return graph_.bytearray(content_of(args_[0]));

    const std::string_view text = text_of(args_[0]);
    if (args_.size() == 2 && names_latin1(args_[1])) return graph_.bytearray(to_latin1(text));
    const bool is_utf8_asked = args_.size() == 1 || value_of(args_[1]) == "utf-8" || value_of(args_[1]) == "utf8";
    if (!is_utf8_asked) refuse_argument(args_[1]);
    graph_.work().spend(text.size());
    if (!is_utf8(text, Surrogates::refuse)) refuse_argument(args_[0]);
    return graph_.bytearray(text);
  }

  Cell encode() {
    require_args(2, 2);
    if (!names_latin1(args_[1])) return record();
    if (!args_[0].is(Tag::str)) refuse_argument(args_[0]);
    return graph_.string(Tag::bytes, to_latin1(text_of(args_[0])));
  }

  Cell ordered_dict() {
    require_args(0, 1);
    const Cell made = graph_.ordered_dict();
    if (args_.empty()) return made;
    if (args_[0].is(Tag::dict)) {
      graph_.set_items(made, pairs_of(graph_, args_[0].node<TableNode>()));
      return made;
    }
    for (const Cell item : iterate(args_[0])) {
      const Cells pair = iterate(item);
      if (pair.size() != 2) graph_.refuse("OrderedDict() needs pairs, not {}", describe(value_of(item)));
      graph_.set_items(made, pair);
    }
    return made;
  }

  /// `copyreg._reconstructor(cls, base, contents)`: how protocols 0 and 1 make an instance.
  Cell reconstruct() {
    require_args(3, 3);
    const Cell contents = args_[2];
    const Builtin base = builtin_of(args_[1]);
    const bool takes_argument = base != Builtin::object && base != Builtin::list && base != Builtin::dict;
    const Cell made = graph_.object(args_[0], Via::create, graph_.tuple(args_.last(takes_argument ? 1 : 0)));
    ObjectExtra& extra = graph_.extra(made.node<ObjectNode>());
    extra.base = args_[1];
    if (base == Builtin::list) graph_.append(made, iterate(contents));
    if (base == Builtin::dict) {
      if (!contents.is(Tag::dict)) refuse_argument(contents);
      graph_.set_items(made, pairs_of(graph_, contents.node<TableNode>()));
    }
    extra.from_base = extra.items.size + extra.entries.size;
    return made;
  }

  Cell rest_of(Cells cells) {
    graph_.work().spend_nodes(cells.size());
    return graph_.tuple(cells.subspan(1));
  }

  Cell newobj() {
    require_args(1, SIZE_MAX);
    return graph_.object(args_[0], Via::create, rest_of(args_));
  }

  Cell newobj_ex() {
    const bool is_regular = args_.size() == 3 && args_[1].is(Tag::tuple) && args_[2].is(Tag::dict);
    return is_regular ? record_meaning(tuple_) : record();
  }

  /// Below protocol 4, `Outer.Inner` is spelled `getattr(Outer, "Inner")`.
  Cell getattr() {
    const Cell owner = args_.size() == 2 && args_[1].is(Tag::str) ? global_named_by(args_[0]) : Cell::absent();
    if (owner.is(Tag::absent)) return record();
    const auto& outer = owner.node<GlobalNode>();
    graph_.work().spend(text_of(outer.name).size() + text_of(args_[1]).size());
    const std::string dotted = std::string(text_of(outer.name)).append(".").append(text_of(args_[1]));
    return record_meaning(graph_.global(outer.module, graph_.string(Tag::str, graph_.arena().copy(dotted))));
  }

  /// dill before 0.3.5 spells a built-in function `_get_attr(_import_module("module"), "name")`.
  Cell module_attribute() {
    if (args_.size() != 2 || !args_[0].is(Tag::object) || !args_[1].is(Tag::str)) return record();
    const auto& module = args_[0].node<ObjectNode>();
    if (builtin_of(module.callee) != Builtin::dill_import_module) return record();
    const Cells names = items_of(module.args);
    return !names.empty() && names[0].is(Tag::str) ? record_meaning(graph_.global(names[0], args_[1])) : record();
  }

  /// In protocols 2 and 3, NEWOBJ_EX is spelled `partial(cls.__new__, cls, *args, **kwargs)()`.
  Cell call_partial() {
    const auto& partial = callee_.node<ObjectNode>();
    if (builtin_of(partial.callee) != Builtin::partial || !args_.empty() || !partial.state.is(Tag::tuple)) {
      return record();
    }
    const Cells state = items_of(partial.state);  // function, args, kwargs, attributes
    if (state.size() != 4 || !state[1].is(Tag::tuple) || items_of(state[1]).empty()) return record();
    const Cell function = global_named_by(state[0]);
    if (function.is(Tag::absent) || !text_of(function.node<GlobalNode>().name).ends_with(".__new__")) return record();
    const Cell kwargs = state[2].is(Tag::dict) ? state[2] : graph_.dict();
    return record_meaning(graph_.tuple(std::array{items_of(state[1])[0], rest_of(items_of(state[1])), kwargs}));
  }

  Graph& graph_;
  Cell callee_;
  Cell tuple_;
  Cells args_;
};

}  // namespace

Builtin find_builtin(std::string_view module, std::string_view name) noexcept {
  for (const BuiltinName& known : builtin_names) {
    if (known.name == name && known.module == module) return known.builtin;
  }
  return Builtin::none;
}

Cell resolve_call(Graph& graph, Cell callee, Cell args) { return Call(graph, callee, args).resolve(); }

std::vector<Cell> pairs_of(Graph& graph, const TableNode& table) {
  graph.work().spend_nodes(table.size);
  std::vector<Cell> pairs;
  pairs.reserve(std::size_t{table.size} * 2);
  for (std::size_t i = 0; i < table.size; ++i) pairs.insert(pairs.end(), {table.items[i], table.values[i]});
  return pairs;
}

}  // namespace brine::detail
