#pragma once

#include <brine/value.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace brine {

namespace detail {
struct Memory;
struct Natives;
}  // namespace detail

/// Owns a graph, its natives and the input that it points into. It is immutable, and safe to read from many threads.
/// Moving it leaves every handle valid.
class Document {
 public:
  Document(Document&&) noexcept = default;
  Document& operator=(Document&&) noexcept = default;

  [[nodiscard]] Value root() const& noexcept { return root_; }
  Value root() const&& = delete;  // the value would outlive its document

  /// Every global that the pickle names, once each and in file order, even those that left no trace in the graph.
  [[nodiscard]] std::span<const Global> globals() const& noexcept;
  std::span<const Global> globals() const&& = delete;

  /// The calls whose results the pickle drops, in order, other than those in some `Object::calls`. No pickler writes
  /// many of these: they are mostly code that was added to a file afterwards.
  [[nodiscard]] Items calls() const& noexcept;
  Items calls() const&& = delete;

  /// The highest protocol that the pickle declares. Protocols 0 and 1 declare none, and read as 0.
  [[nodiscard]] int protocol() const noexcept { return protocol_; }
  /// How much input the load consumed: the next pickle, if there is one, starts there.
  [[nodiscard]] std::uint64_t bytes_read() const noexcept { return bytes_read_; }

  /// Lets bytes that lie in this document outlive it, without a copy.
  [[nodiscard]] Buffer share(ByteSpan bytes) const noexcept;

 private:
  Document() = default;
  friend detail::Access;

  // Apart, so that a native can share the memory without owning itself. Natives go first: they may read the graph.
  std::shared_ptr<const detail::Memory> memory_;
  std::shared_ptr<const detail::Natives> natives_;
  Value root_;
  std::uint64_t bytes_read_ = 0;
  int protocol_ = 0;
};

}  // namespace brine
