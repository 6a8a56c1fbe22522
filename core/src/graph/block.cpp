#include "graph/block.hpp"

#include "graph/poison.hpp"
#include "os/pages.hpp"

#include <brine/internal/large_memory.hpp>

#include <cstdint>
#include <cstring>
#include <new>

namespace brine::detail {
namespace {

#ifdef BRINE_COST_LEDGER
bool takes_pages(std::size_t /*size*/) { return false; }  // the fuzzers' check on cost sees only the heap
#else
bool takes_pages(std::size_t size) { return size >= huge_page_size / 2; }
#endif

std::size_t whole_pages(std::size_t size) {
  if (size > SIZE_MAX / 2) throw std::bad_alloc();
  return (size + huge_page_size - 1) / huge_page_size * huge_page_size;
}

}  // namespace

void* allocate_large(std::size_t size) {
  return takes_pages(size) ? allocate_pages(whole_pages(size)) : ::operator new(size);
}

void free_large(void* memory, std::size_t size) noexcept {
  if (takes_pages(size)) {
    unpoison(memory, whole_pages(size));
    free_pages(memory, whole_pages(size));
  } else {
    ::operator delete(memory);
  }
}

Block::Block(std::size_t size) : size_(takes_pages(size) ? whole_pages(size) : size) {
  data_ = static_cast<std::byte*>(allocate_large(size_));
}

void Block::grow(std::size_t size) {
  if (size <= size_) return;
  if (takes_pages(size_)) {
    data_ = static_cast<std::byte*>(grow_pages(data_, size_, whole_pages(size)));
    size_ = whole_pages(size);
    return;
  }
  Block grown(size);
  if (size_ != 0) std::memcpy(grown.data_, data_, size_);
  *this = std::move(grown);
}

void Block::release() noexcept { free_large(data_, size_); }

}  // namespace brine::detail
