#ifndef _WIN32

#include "os/pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>

namespace brine::detail {

void* allocate_pages(std::size_t size) {
  // Only an aligned range gets huge pages, so map one too many and trim.
  void* mapped = mmap(nullptr, size + huge_page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % huge_page_size;
  std::byte* pages = static_cast<std::byte*>(mapped) + lead;
  if (lead != 0) munmap(mapped, lead);
  munmap(pages + size, huge_page_size - lead);
#ifdef MADV_HUGEPAGE
  madvise(pages, size, MADV_HUGEPAGE);
#endif
  return pages;
}

void* grow_pages(void* pages, std::size_t size, std::size_t new_size) {
  void* grown = allocate_pages(new_size);
#ifdef MREMAP_FIXED
  // Moving the pages spares both the copy and the faults. A failed move may have unmapped its target, which another
  // thread may own by now, so that is left alone.
  if (mremap(pages, size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED, grown) == MAP_FAILED) throw std::bad_alloc();
#else
  std::memcpy(grown, pages, size);
  free_pages(pages, size);
#endif
  return grown;
}

void free_pages(void* pages, std::size_t size) noexcept { munmap(pages, size); }

}  // namespace brine::detail

#endif
