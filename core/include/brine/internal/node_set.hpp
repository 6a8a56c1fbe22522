#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace brine::detail {

/// A set of `Value::identity()` pointers. It keeps one bit for each possible node, so a walk over a graph, whose
/// nodes lie close together, costs far less than with a hash set.
class NodeSet {
 public:
  NodeSet() noexcept;
  NodeSet(const NodeSet&) = delete;
  NodeSet& operator=(const NodeSet&) = delete;
  ~NodeSet();

  /// Returns whether the node is new.
  bool insert(const void* node) {
    std::uint64_t& bits = word(node);
    const bool is_new = (bits & bit(node)) == 0;
    bits |= bit(node);
    return is_new;
  }
  void erase(const void* node) { word(node) &= ~bit(node); }
  [[nodiscard]] bool contains(const void* node) { return (word(node) & bit(node)) != 0; }

 private:
  static constexpr std::size_t words_per_region = 128;
  static constexpr std::size_t recent_regions = 16;

  struct Regions;
  struct Recent {
    std::uintptr_t region = UINTPTR_MAX;
    std::uint64_t* words = nullptr;
  };

  static std::uintptr_t slot(const void* node) noexcept { return reinterpret_cast<std::uintptr_t>(node) / 8; }
  static std::uint64_t bit(const void* node) noexcept { return std::uint64_t{1} << (slot(node) % 64); }

  std::uint64_t& word(const void* node) {
    const std::uintptr_t index = slot(node) / 64;
    const std::uintptr_t region = index / words_per_region;
    Recent& recent = recent_[region % recent_regions];
    if (recent.region != region) recent = {region, words_of(region)};
    return recent.words[index % words_per_region];
  }
  std::uint64_t* words_of(std::uintptr_t region);

  Recent recent_[recent_regions];
  std::unique_ptr<Regions> regions_;
};

}  // namespace brine::detail
