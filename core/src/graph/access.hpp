#pragma once

// The one bridge between the public classes and the storage behind them.

#include "graph/memory.hpp"
#include "graph/nodes.hpp"

namespace brine::detail {

class Graph;

struct Access {
  template <class H>
  static H handle(const void* node) noexcept {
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

[[nodiscard]] Value value_of_any(Cell cell) noexcept;

[[nodiscard]] inline Value value_of(Cell cell) noexcept {
  // The commonest kinds come first: a processor foresees these branches better than the jump of a switch.
  if (cell.is(Tag::str)) return handle_to<Str>(cell);
  if (cell.is(Tag::small_int)) return cell.number();
  if (cell.is(Tag::tuple)) return handle_to<Tuple>(cell);
  return value_of_any(cell);
}

inline std::optional<Value> value_if_present(Cell cell) noexcept {
  return cell.is(Tag::absent) ? std::nullopt : std::optional(value_of(cell));
}

/// A key or value as a cell, without an arena: what needs a node and has none gets one in here.
class LooseCell {
 public:
  explicit LooseCell(Key key) noexcept;
  LooseCell(const LooseCell&) = delete;
  LooseCell& operator=(const LooseCell&) = delete;

  [[nodiscard]] Cell get() const noexcept { return cell_; }
  /// Whether the cell points into this object.
  [[nodiscard]] bool is_temporary() const noexcept { return is_temporary_; }

 private:
  Cell cell_;
  bool is_temporary_ = true;
  std::int64_t integer_ = 0;
  double nan_ = 0;
  char unsigned_bytes_[9] = {};
  StringNode string_{{}};
};

}  // namespace brine::detail
