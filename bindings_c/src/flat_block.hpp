#pragma once

// The storage behind flattening: the block itself, and the nodes that are in it already.

#include "buffers.hpp"

#include <brine/convert.hpp>

#include <bit>

namespace brine::c {

/// Bytes that grow in the caller's room, and move to the heap when that is full. Places in it are offsets.
class FlatBlock {
 public:
  FlatBlock(std::span<std::byte> room, Conversion& budget) noexcept : room_(room), budget_(budget) {}

  /// Room for `count` things of `size` bytes. Even an empty one has an offset of its own, which is its identity.
  std::size_t allocate(std::size_t count, std::size_t size) {
    budget_.spend(count + 1, size);
    if (sizeof size_ < 8 && size_ + std::uint64_t{count} * size > PTRDIFF_MAX) throw std::bad_alloc();
    const std::size_t padded = std::max(alignment, (count * size + alignment - 1) / alignment * alignment);
    if (padded > room_.size() - size_) grow(size_ + padded);
    std::memset(&room_[size_ + padded - alignment], 0, alignment);
    return std::exchange(size_, size_ + padded);
  }

  /// Valid until the next allocation.
  [[nodiscard]] std::span<std::byte> bytes(std::size_t offset, std::size_t size) const noexcept {
    return room_.subspan(offset, size);
  }
  void write(std::size_t offset, const brine_cell& cell) noexcept { std::memcpy(&room_[offset], &cell, sizeof cell); }
  [[nodiscard]] brine_cell read(std::size_t offset) const noexcept {
    brine_cell cell;
    std::memcpy(&cell, &room_[offset], sizeof cell);
    return cell;
  }

  [[nodiscard]] brine_flat finish() noexcept {
    return {size_, 0, heap_ ? buffer_to_c(room_.first(size_), std::move(heap_)) : brine_buffer{}};
  }

 private:
  static constexpr std::size_t alignment = 8;

  void grow(std::size_t needed) {
    const std::size_t capacity = std::max({needed, 2 * room_.size(), std::size_t{4096}});
    auto larger = std::make_unique_for_overwrite<std::byte[]>(capacity);
    std::ranges::copy(room_.first(size_), larger.get());
    heap_ = std::move(larger);
    room_ = {heap_.get(), capacity};
  }

  std::span<std::byte> room_;
  std::size_t size_ = 0;
  std::unique_ptr<std::byte[]> heap_;
  Conversion& budget_;
};

/// The offset of each node's first cell. Open addressing: a small message costs one allocation, and not one a node.
class FirstCells {
 public:
  explicit FirstCells(Conversion& budget) : budget_(budget) {}

  /// The offset of an earlier cell for `node`, if there is one. Otherwise `offset` becomes that.
  std::optional<std::size_t> find_or_add(const void* node, std::size_t offset) {
    Slot& slot = slot_for(node);
    if (slot.node != nullptr) return slot.offset;
    slot = {node, offset};
    if (++count_ > slots_.size() / 4 * 3) grow();
    return std::nullopt;
  }

 private:
  struct Slot {
    const void* node;
    std::size_t offset;
  };

  Slot& slot_for(const void* node) noexcept {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(node) * golden_ratio;
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash >> std::countl_zero(std::uint64_t{mask});
    while (slots_[index].node != nullptr && slots_[index].node != node) index = (index + 1) & mask;
    return slots_[index];
  }

  void grow() {
    budget_.spend(slots_.size(), sizeof(Slot));
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.node != nullptr) slot_for(slot.node) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t count_ = 0;
  Conversion& budget_;
};

}  // namespace brine::c
