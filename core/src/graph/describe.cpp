#include "graph/describe.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/number_text.hpp>

#include <array>

namespace brine {

std::string_view name_of(Kind kind) noexcept {
  static constexpr std::array<std::string_view, 17> names{
      "None",  "bool", "int",  "int", "float",     "complex", "str",    "bytes",        "bytearray",
      "tuple", "list", "dict", "set", "frozenset", "global",  "object", "persistent id"};
  return names[static_cast<std::size_t>(kind)];
}

namespace detail {

std::string abridged(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80) --most;
  return std::string(text.substr(0, most)) + "...";
}

namespace {

std::string dotted_name(Global global) { return abridged(global.module(), 80) + "." + abridged(global.name(), 80); }

std::string counted(std::string_view what, std::size_t count, std::string_view unit, std::string_view units) {
  return fmt::format("{} of {} {}", what, count, count == 1 ? unit : units);
}

std::optional<std::string> literal_of(Value value) {
  constexpr std::size_t short_integer = 17;  // bytes
  if (const auto truth = value.get_if<bool>()) return *truth ? "True" : "False";
  if (const auto integer = value.get_if<std::int64_t>()) return std::to_string(*integer);
  if (const auto real = value.get_if<double>()) return float_text(*real);
  if (const auto text = value.get_if<Str>()) return fmt::format("'{}'", abridged(text->view(), 60));
  if (const auto global = value.get_if<Global>()) return dotted_name(*global);
  const auto big = value.get_if<BigInt>();
  if (big && big->bytes().size() <= short_integer) return integer_text(value, Limits::none);
  return std::nullopt;
}

}  // namespace

std::string brief(Value value) { return literal_of(value).value_or(describe(value)); }

std::string describe(Value value) {
  const std::string_view kind = name_of(value.kind());
  if (const std::optional<std::string> literal = literal_of(value)) return fmt::format("{} {}", kind, *literal);
  return value.visit([kind]<class T>(T held) -> std::string {
    if constexpr (std::derived_from<T, Items>) {
      return counted(kind, held.size(), "item", "items");
    } else if constexpr (std::same_as<T, Dict>) {
      return counted(held.is_ordered() ? "OrderedDict" : kind, held.size(), "entry", "entries");
    } else if constexpr (std::same_as<T, Bytes> || std::same_as<T, ByteArray>) {
      return fmt::format("{} of length {}", kind, held.view().size());
    } else if constexpr (std::same_as<T, BigInt>) {
      return counted(kind, held.bytes().size(), "byte", "bytes");
    } else if constexpr (std::same_as<T, Object>) {
      return held.type() ? dotted_name(*held.type()) + " object" : std::string(kind);
    } else {
      return std::string(kind);
    }
  });
}

void fail_wrong_type(std::string_view expected, Value found) {
  fail(ErrorCode::wrong_type, "expected {}, found {}", expected, describe(found));
}

}  // namespace detail
}  // namespace brine
