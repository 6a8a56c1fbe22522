#include "graph/access.hpp"
#include "graph/describe.hpp"
#include "graph/tables.hpp"

#include <brine/internal/fail.hpp>
#include <brine/value.hpp>

namespace brine {

using detail::Access;
using detail::Cell;
using detail::Tag;

namespace {

template <class Node>
const Node& node_of(const detail::Handle& handle) {
  return *static_cast<const Node*>(Access::node(handle));
}

std::optional<std::size_t> position_in(const detail::Handle& table, Key key) {
  if (Access::node(table) == nullptr) return std::nullopt;
  detail::Keys keys;
  return find_key(node_of<detail::TableNode>(table), detail::LooseCell(key).get(), keys);
}

Entries entries_in(Cell dict) { return dict.is(Tag::absent) ? Entries() : detail::handle_to<Entries>(dict); }

}  // namespace

ByteSpan BigInt::bytes() const noexcept { return bytes_of(node_of<detail::StringNode>(*this).view()); }
bool BigInt::is_negative() const noexcept { return bytes().back() >= std::byte{0x80}; }

double Complex::real() const noexcept { return node_of<detail::ComplexNode>(*this).real; }
double Complex::imag() const noexcept { return node_of<detail::ComplexNode>(*this).imag; }

std::string_view Str::view() const noexcept { return node_of<detail::StringNode>(*this).view(); }
ByteSpan Bytes::view() const noexcept { return bytes_of(node_of<detail::StringNode>(*this).view()); }
ByteSpan ByteArray::view() const noexcept { return bytes_of(node_of<detail::StringNode>(*this).view()); }

std::size_t Items::size() const noexcept { return node_ != nullptr ? node_of<detail::SequenceNode>(*this).size : 0; }

Value Items::element(std::size_t index) const noexcept {
  return value_of(node_of<detail::SequenceNode>(*this).items[index]);
}

Value Items::operator[](std::size_t index) const {
  if (index >= size()) detail::fail(ErrorCode::not_found, "no index {} among {} items", index, size());
  return element(index);
}

bool Set::contains(Key key) const { return position_in(*this, key).has_value(); }
bool FrozenSet::contains(Key key) const { return position_in(*this, key).has_value(); }

std::size_t Entries::size() const noexcept { return keys().size(); }
Items Entries::keys() const noexcept { return Access::handle<Items>(node_); }
bool Entries::contains(Key key) const { return position_in(*this, key).has_value(); }

Entry Entries::element(std::size_t index) const noexcept {
  const auto& table = node_of<detail::TableNode>(*this);
  return {value_of(table.items[index]), value_of(table.values[index])};
}

std::optional<Value> Entries::find(Key key) const {
  const std::optional<std::size_t> position = position_in(*this, key);
  return position ? std::optional(element(*position).value) : std::nullopt;
}

Value Entries::operator[](Key key) const {
  if (const std::optional<Value> found = find(key)) return *found;
  const detail::LooseCell wanted(key);
  detail::fail(ErrorCode::not_found, "no key {}; {}", detail::brief(value_of(wanted.get())),
               empty() ? "there are no keys" : "the keys are " + detail::brief_keys(*this));
}

bool Dict::is_ordered() const noexcept { return node_of<detail::TableNode>(*this).is_ordered(); }

std::string_view Global::module() const noexcept { return text_of(node_of<detail::GlobalNode>(*this).module); }
std::string_view Global::name() const noexcept { return text_of(node_of<detail::GlobalNode>(*this).name); }

bool Global::is(std::string_view module, std::string_view name) const noexcept {
  return this->name() == name && this->module() == module;
}

std::optional<Global> Object::type() const noexcept {
  const Cell type = type_of(node_of<detail::ObjectNode>(*this));
  return type.is(Tag::global) ? std::optional(detail::handle_to<Global>(type)) : std::nullopt;
}

bool Object::is_a(std::string_view module, std::string_view name) const noexcept {
  const std::optional<Global> global = type();
  return global && global->is(module, name);
}

Tuple Object::args() const noexcept {
  const auto& object = node_of<detail::ObjectNode>(*this);
  const Cell plain = extra_of(object).plain;
  return detail::handle_to<Tuple>(plain.is(Tag::tuple) ? items_of(plain)[1] : object.args);
}

Entries Object::kwargs() const noexcept {
  const detail::ObjectExtra& extra = extra_of(node_of<detail::ObjectNode>(*this));
  return entries_in(extra.plain.is(Tag::tuple) ? items_of(extra.plain)[2] : extra.kwargs);
}

Items Object::items() const noexcept {
  return Access::handle<Items>(&extra_of(node_of<detail::ObjectNode>(*this)).items);
}

Entries Object::entries() const noexcept {
  return Access::handle<Entries>(&extra_of(node_of<detail::ObjectNode>(*this)).entries);
}

Items Object::calls() const noexcept {
  return Access::handle<Items>(&sequel_of(node_of<detail::ObjectNode>(*this)).calls);
}

std::optional<Value> Object::state() const noexcept { return Value(*this).state(); }
Value Object::attr(std::string_view name) const { return Value(*this).attr(name); }
std::optional<Value> Object::find_attr(std::string_view name) const { return Value(*this).find_attr(name); }

Recipe Object::recipe() const noexcept {
  const auto& object = node_of<detail::ObjectNode>(*this);
  const detail::ObjectExtra& extra = extra_of(object);
  return {.callee = value_of(object.callee),
          .via = object.via,
          .args = detail::handle_to<Tuple>(object.args),
          .kwargs = entries_in(extra.kwargs),
          .base = value_if_present(extra.base),
          .from_base = extra.from_base,
          .items_were_added = extra.items_were_added,
          .is_old_style = object.is_old_style};
}

Value Persistent::id() const noexcept { return value_of(node_of<detail::ObjectNode>(*this).callee); }

std::span<const Global> Document::globals() const& noexcept {
  return memory_ ? std::span<const Global>(memory_->globals) : std::span<const Global>();
}

Items Document::calls() const& noexcept { return memory_ ? Access::handle<Items>(&memory_->calls) : Items(); }

Buffer Document::share(ByteSpan bytes) const noexcept { return {bytes, memory_}; }

}  // namespace brine
