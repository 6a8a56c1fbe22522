#pragma once

#include <brine/document.hpp>
#include <brine/native.hpp>

#include <initializer_list>
#include <memory>
#include <span>

namespace brine {

namespace detail {

class Graph;

/// Lets one parameter take a braced list as well as a vector, array or span.
class Values : public std::span<const Value> {
 public:
  using span::span;
  Values(std::span<const Value> values) noexcept : span(values) {}
  Values(std::initializer_list<Value> values) noexcept : span(values.begin(), values.size()) {}
};

template <class T>
struct IncludeBrineConvertHppToMake;  // defined there

}  // namespace detail

/// Makes Python values, which may be shared and may form cycles. A hook is given the builder of the document that is
/// being loaded.
///
/// None, bool, int64 and double need no builder, because they convert to `Value`. Any other value that you pass in must
/// have been made by this builder. To use a value of a document, `import` it first.
class Builder {
 public:
  Builder();
  Builder(Builder&& other) noexcept;
  Builder& operator=(Builder&& other) noexcept;
  ~Builder();

  /// The reverse of `Value::as`: numbers, strings, containers, structs and typed views. Needs <brine/convert.hpp>.
  template <class T>
  Value make(const T& value) {
    return detail::IncludeBrineConvertHppToMake<T>::make(*this, value);
  }

  /// An integer of any size, from two's complement with the least significant byte first.
  Value integer(ByteSpan twos_complement);
  Complex complex(double real, double imag);
  /// Copies `utf8`, which may hold surrogates but must otherwise be valid.
  Str str(std::string_view utf8);
  /// The forms that take a `Buffer` share it instead of copying.
  Bytes bytes(ByteSpan data);
  Bytes bytes(Buffer data);
  ByteArray bytearray(ByteSpan data);
  ByteArray bytearray(Buffer data);

  Tuple tuple(detail::Values items = {});
  List list(detail::Values items = {});
  Set set(detail::Values items = {});
  FrozenSet frozenset(detail::Values items = {});
  Dict dict();
  Dict ordered_dict();

  Global global(std::string_view module, std::string_view name);
  /// `callee(*args)`. As in a load, a call that only spells a built-in value, such as `set([1])`, gives that value.
  Value call(Value callee, detail::Values args = {});
  /// `type.__new__(type, *args, **kwargs)`: how an ordinary instance starts, before `set_state`.
  Object create(Value type, detail::Values args = {}, Entries kwargs = {});
  Persistent persistent(Value id);

  /// `target.append(item)`, on a list, bytearray or object.
  void append(Value target, Value item);
  /// The same for many items, which is faster.
  void extend(Value target, detail::Values items);
  /// `target.add(item)`, on a set or object.
  void add(Value target, Value item);
  /// `target[key] = value`, on a dict, list, bytearray or object.
  void set_item(Value target, Key key, Value value);
  /// The same for many keys and values in turn, which is faster.
  void set_items(Value target, detail::Values pairs);
  /// `del target[key]`, on a dict, a list or an object with entries or items; in linear time. Returns whether the key
  /// was there.
  bool erase(Value target, Key key);
  /// Gives an object or OrderedDict its state, as the BUILD opcode does. That is usually a dict of attributes.
  void set_state(Value target, Value state);
  /// Adds `callee(*args)` to the `calls` of an object: Python makes it once the object has its state.
  void add_call(Object target, Value callee, detail::Values args);
  /// Attaches a C++ object to an object or persistent id, as its native.
  void attach(Value target, Native native);

  /// A deep copy of `part` that this builder may edit. `source` is the document that `part` belongs to: what `load`
  /// returned, or `Checkpoint::document()`. What is shared in `source` stays shared, even across several calls.
  /// Strings, bytes and natives are not copied; the new document keeps those of `source` alive.
  Value import(const Document& source, Value part);

  /// Lets bytes that lie in the document being built outlive it, without a copy.
  [[nodiscard]] Buffer share(ByteSpan bytes) const;
  /// In a hook: the limits of the running load, as fixed numbers for the size of its input.
  [[nodiscard]] Limits limits() const;
  /// In a hook: counts `work`, such as bytes copied, against `Limits::work`. Call it for anything that a file could
  /// make the hook repeat many times.
  void spend(std::uint64_t work);
  /// In a hook: the limits to give to a load of a pickle inside this one. They are what the running load has left, with
  /// one level of `nesting` less.
  [[nodiscard]] Limits nested_limits() const;

  /// Ends the building. Handles stay valid: they now belong to the document. A hook may not call it.
  [[nodiscard]] Document finish(Value root) &&;

 private:
  explicit Builder(detail::Graph& graph) noexcept;
  [[nodiscard]] detail::Graph& graph() const;
  friend detail::Access;

  std::unique_ptr<detail::Graph> owned_;
  detail::Graph* graph_;
};

}  // namespace brine
