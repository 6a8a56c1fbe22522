#include "allocator.h"

#include <cstdlib>
#include <new>

namespace {

long remaining = -1;
long live = 0;
bool is_lasting = false;
bool has_failed = false;

void* allocate(std::size_t size) noexcept {
  if ((has_failed && is_lasting) || remaining-- == 0) {
    has_failed = true;
    return nullptr;
  }
  ++live;
  return std::malloc(size == 0 ? 1 : size);
}

void release(void* memory) noexcept {
  if (memory != nullptr) --live;
  std::free(memory);
}

}  // namespace

void fail_allocation_after(long count, bool for_good) {
  remaining = count;
  is_lasting = for_good;
  has_failed = false;
}

bool has_allocation_failed() { return has_failed; }
long live_allocations() { return live; }

// Every form is replaced, because a sanitizer's own forms do not call one another.
void* operator new(std::size_t size) {
  if (void* memory = allocate(size)) return memory;
  throw std::bad_alloc();
}
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { release(memory); }
