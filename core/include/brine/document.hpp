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

/// The result of a load. It owns the values, the C++ objects that hooks made for them, and the input that they point
/// into. It is immutable, and safe to read from many threads. Its values stay valid when it is moved.
class Document {
 public:
  Document(Document&&) noexcept = default;
  Document& operator=(Document&&) noexcept = default;

  [[nodiscard]] Value root() const& noexcept { return root_; }
  Value root() const&& = delete;  // the value would outlive its document

  /// Every class and function that the pickle names, once each and in file order, even those that no value refers to.
  [[nodiscard]] std::span<const Global> globals() const& noexcept;
  std::span<const Global> globals() const&& = delete;

  /// The calls whose results the pickle throws away, in order, apart from those that belong to an object (see
  /// `Object::calls`). Ordinary pickles rarely have any. They are mostly code that someone added to a finished file.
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
