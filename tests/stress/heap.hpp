// Stands in for the allocator, to refuse allocations and count those that are live. For one source of a program.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace stress {

/// Each thread has its own, so only those of the calling thread are refused.
struct Heap {
  bool watching = false;
  std::size_t asked = 0;                      ///< While watching.
  std::size_t first_bad = 0, end_of_bad = 0;  ///< Of those, the ones to refuse.
  long live = 0;

  template <class Allocate>
  void* take(const Allocate& allocate) {
    if (watching && asked++ >= first_bad && asked <= end_of_bad) {
      errno = ENOMEM;
      return nullptr;
    }
    ++live;
    return allocate();
  }
};

inline thread_local Heap heap;

}  // namespace stress

// NOLINTBEGIN(misc-definitions-in-headers, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
#ifdef MILLSTOCK_SANITIZED

// A sanitizer must keep malloc to itself, and finds leaks at the end.
void* operator new(std::size_t size, std::align_val_t alignment) {
  void* memory = nullptr;
  stress::heap.take([&] { return posix_memalign(&memory, std::size_t(alignment), size) == 0 ? memory : nullptr; });
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void* operator new(std::size_t size) { return operator new (size, std::align_val_t{alignof(std::max_align_t)}); }
void operator delete(void* memory) noexcept {
  if (memory != nullptr) --stress::heap.live;
  std::free(memory);
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return stress::heap.take([&] { return std::malloc(size); });
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(memory);
}

#else

// This also reaches the libraries that are written in C.
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* memory);

void* malloc(std::size_t size) noexcept {
  return stress::heap.take([&] { return __libc_malloc(size); });
}
void* calloc(std::size_t count, std::size_t size) noexcept {
  return stress::heap.take([&] { return __libc_calloc(count, size); });
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return stress::heap.take([&] { return __libc_memalign(alignment, size); });
}
void* realloc(void* memory, std::size_t size) noexcept {
  return stress::heap.take([&] {
    if (memory != nullptr) --stress::heap.live;
    return __libc_realloc(memory, size);
  });
}
void free(void* memory) noexcept {
  if (memory != nullptr) --stress::heap.live;
  __libc_free(memory);
}
}
#pragma GCC visibility pop

#endif
// NOLINTEND(misc-definitions-in-headers, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
