#pragma once

// The one bridge between the public classes and the storage behind them.

#include "graph/memory.hpp"
#include "graph/nodes.hpp"

#include <brine/detail/compiler.hpp>

#include <cstring>

namespace brine::detail {

class Graph;

struct Access {
  template <class H>
  static constexpr H handle(const void* node) noexcept {
    H made;
    static_cast<Handle&>(made).node_ = node;
    return made;
  }
  static const void* node(const Handle& handle) noexcept { return handle.node_; }

  static Value value(const Key& key) noexcept { return key.value_; }
  static std::optional<std::string_view> text(const Key& key) noexcept { return key.text_; }
  static bool is_unsigned(const Key& key) noexcept { return key.is_unsigned_; }

  static Builder builder(Graph& graph) noexcept { return Builder(graph); }

  static Graph& graph(const Builder& builder) { return builder.graph(); }

  static Document document(std::shared_ptr<const Memory> memory, std::shared_ptr<const Natives> natives, Value root,
                           std::uint64_t bytes_read, int protocol) noexcept {
    Document made;
    made.memory_ = std::move(memory);
    made.natives_ = std::move(natives);
    made.root_ = root;
    made.bytes_read_ = bytes_read;
    made.protocol_ = protocol;
    return made;
  }
  static const auto& memory(const Document& document) noexcept { return document.memory_; }
  static const auto& natives(const Document& document) noexcept { return document.natives_; }

  static const KnownType* known_type(const Native& native) noexcept { return native.known_type_; }
  static Home* home(const Native& native) noexcept { return native.home_; }
  static void set_home(Native& native, Home* home) noexcept { native.home_ = home; }

  static const auto& make(const Reconstructor& reconstructor) noexcept { return reconstructor.make_; }
  static const auto& fill(const Reconstructor& reconstructor) noexcept { return reconstructor.fill_; }
  static const auto& at_build(const Reconstructor& reconstructor) noexcept { return reconstructor.at_build_; }

  /// The module and name behind an extension code, or null.
  static const std::pair<std::string, std::string>* extension(const Registry& registry, std::int32_t code) noexcept;
};

template <class H>
H handle_to(Cell cell) noexcept {
  return Access::handle<H>(cell.address());
}

/// A value of each kind, in their order.
extern const Value blank_values[];

/// A value is put together from whole words, with no branch on the kind of a handle. GCC makes a variant from narrower
/// parts, and the processor then stalls when it is copied.
[[nodiscard]] inline Value value_of(Cell cell) noexcept {
  Tag kind = cell.tag();
  std::uint64_t held = reinterpret_cast<std::uintptr_t>(cell.address());
  if (kind == Tag::small_int || kind == Tag::boolean) {
    held = cell.number();
  } else if (kind == Tag::floating) {
    held = cell.bits();
  } else if (BRINE_UNLIKELY(kind > Tag::persistent)) {
    if (kind != Tag::absent) std::memcpy(&held, cell.address(), sizeof held);
    kind = kind == Tag::wide_int ? Tag::small_int : kind == Tag::nan ? Tag::floating : Tag::none;
  }
  // A variant starts with its alternative, and has its index after that.
  std::uint64_t index = 0;
  const auto* const blank = reinterpret_cast<const char*>(&blank_values[static_cast<std::size_t>(kind)]);
  std::memcpy(&index, blank + sizeof held, sizeof(Value) - sizeof held);
  Value value;
  std::memcpy(reinterpret_cast<char*>(&value), &held, sizeof held);
  std::memcpy(reinterpret_cast<char*>(&value) + sizeof held, &index, sizeof(Value) - sizeof held);
  return value;
}

/// The node of a handle, else null.
[[nodiscard]] inline const void* node_in(Value value) noexcept {
  const void* node = nullptr;
  if (value.kind() == Kind::big_integer || value.kind() > Kind::floating) {
    std::memcpy(static_cast<void*>(&node), &value, sizeof node);
  }
  return node;
}

inline std::optional<Value> value_if_present(Cell cell) noexcept {
  return cell.is(Tag::absent) ? std::nullopt : std::optional(value_of(cell));
}

/// A key or value as a cell, without an arena: what needs a node and has none gets one in here.
class LooseCell {
 public:
  explicit LooseCell(const Key& key) noexcept {
    const Value value = Access::value(key);
    if (const void* node = node_in(value)) {
      cell_ = Cell::of(static_cast<Tag>(value.kind()), node);
    } else {
      hold(key);
    }
  }
  LooseCell(const LooseCell&) = delete;
  LooseCell& operator=(const LooseCell&) = delete;

  [[nodiscard]] Cell get() const noexcept { return cell_; }
  /// Whether the cell points into this object.
  [[nodiscard]] bool is_temporary() const noexcept { return is_temporary_; }

 private:
  void hold(const Key& key) noexcept;

  Cell cell_ = Cell::none();
  bool is_temporary_ = false;
  std::int64_t integer_ = 0;
  double nan_ = 0;
  char unsigned_bytes_[9] = {};
  StringNode string_{{}};
};

}  // namespace brine::detail
