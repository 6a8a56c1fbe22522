#pragma once

#include <compare>
#include <cstddef>
#include <iterator>

namespace brine::detail {

/// Walks a container handle by position and hands out elements by value, so that it never sees their storage.
template <class Container, class Element>
class IndexIterator {
 public:
  using iterator_concept = std::random_access_iterator_tag;
  using iterator_category = std::input_iterator_tag;
  using value_type = Element;
  using reference = Element;
  using pointer = void;
  using difference_type = std::ptrdiff_t;

  IndexIterator() = default;
  IndexIterator(Container container, std::size_t index) noexcept
      : container_(container), index_(static_cast<difference_type>(index)) {}

  Element operator*() const { return container_.element(static_cast<std::size_t>(index_)); }
  Element operator[](difference_type n) const { return *(*this + n); }

  IndexIterator& operator+=(difference_type n) noexcept {
    index_ += n;
    return *this;
  }
  IndexIterator& operator-=(difference_type n) noexcept { return *this += -n; }
  IndexIterator& operator++() noexcept { return *this += 1; }
  IndexIterator& operator--() noexcept { return *this -= 1; }
  IndexIterator operator++(int) noexcept { return ++*this - 1; }
  IndexIterator operator--(int) noexcept { return --*this + 1; }

  friend IndexIterator operator+(IndexIterator it, difference_type n) noexcept { return it += n; }
  friend IndexIterator operator+(difference_type n, IndexIterator it) noexcept { return it += n; }
  friend IndexIterator operator-(IndexIterator it, difference_type n) noexcept { return it -= n; }
  friend difference_type operator-(IndexIterator a, IndexIterator b) noexcept { return a.index_ - b.index_; }
  friend bool operator==(IndexIterator a, IndexIterator b) noexcept { return a.index_ == b.index_; }
  friend std::strong_ordering operator<=>(IndexIterator a, IndexIterator b) noexcept { return a.index_ <=> b.index_; }

 private:
  Container container_{};
  difference_type index_ = 0;
};

}  // namespace brine::detail
