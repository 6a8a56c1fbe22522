#include "graph/arena.hpp"

#include "graph/cell.hpp"

#include <algorithm>
#include <cstring>

namespace brine::detail {

bool Memory::owns(const void* node) const noexcept {
  const auto lies_in = [node](const std::byte* start, std::size_t size) {
    return reinterpret_cast<std::uintptr_t>(node) - reinterpret_cast<std::uintptr_t>(start) < size;
  };
  return lies_in(first_block, sizeof first_block) ||
         std::any_of(blocks.rbegin(), blocks.rend(), [&](const Block& b) { return lies_in(b.data(), b.size()); });
}

void* Arena::allocate_elsewhere(std::size_t size) {
  if (size >= large) return add_block(size).data();

  constexpr std::size_t largest_block = std::size_t{16} << 20U;
  const std::size_t affordable = std::min<std::uint64_t>(next_block_size_, budget_.left()) & ~std::size_t{7};
  const Block& block = add_block(std::max(padded(size), affordable));
  next_block_size_ = std::min(next_block_size_ * 4, largest_block);
  next_ = block.data() + padded(size);
  end_ = block.data() + block.size();
  poison(block.data() + size, block.size() - size);
  return block.data();
}

void* Arena::grow_bytes(void* old, std::size_t size, std::size_t new_size) {
  if (size >= large) {
    budget_.spend(new_size - size);
    Block& block = block_at(old);
    block.grow(new_size);
    return block.data();
  }
  void* grown = allocate(new_size);
  if (size != 0) std::memcpy(grown, old, size);
  return grown;
}

void Arena::release(void* allocation, std::size_t size) noexcept {
  if (size < large) return;
  block_at(allocation) = Block();
  budget_.refund(size);
}

std::string_view Arena::copy(std::string_view text) {
  char* copied = array<char>(text.size());
  text.copy(copied, text.size());
  return {copied, text.size()};
}

Block& Arena::add_block(std::size_t size) {
  budget_.spend(size);
  Block block(size);
  if (!Cell::can_point_to(block.data() + block.size())) throw std::bad_alloc();
  return memory_.blocks.emplace_back(std::move(block));
}

Block& Arena::block_at(const void* start) noexcept {
  return *std::find_if(memory_.blocks.rbegin(), memory_.blocks.rend(),
                       [start](const Block& block) { return block.data() == start; });
}

}  // namespace brine::detail
