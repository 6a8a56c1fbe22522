#ifdef _WIN32

#include "os/pages.hpp"
#include "os/win32.hpp"

#include <cstring>
#include <new>

namespace brine::detail {

void* allocate_pages(std::size_t size) {
  void* pages = VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (pages == nullptr) throw std::bad_alloc();
  return pages;
}

void* grow_pages(void* pages, std::size_t size, std::size_t new_size) {
  void* grown = allocate_pages(new_size);
  std::memcpy(grown, pages, size);
  free_pages(pages, size);
  return grown;
}

void free_pages(void* pages, std::size_t /*size*/) noexcept { VirtualFree(pages, 0, MEM_RELEASE); }

}  // namespace brine::detail

#endif
