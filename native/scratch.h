#pragma once

#include <new>
#include <vector>

#include "kernels/portable.h"

namespace adtopic {

// Starts arrays on a cache line, where no vector load is split in two.
template <typename T>
struct LineAllocator {
  using value_type = T;
  LineAllocator() = default;
  template <typename U>
  LineAllocator(const LineAllocator<U>&) {}
  T* allocate(size_t count) {
    return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{kLine}));
  }
  void deallocate(T* data, size_t) { ::operator delete (data, std::align_val_t{kLine}); }
  bool operator==(const LineAllocator&) const = default;
};

template <typename T>
using Scratch = std::vector<T, LineAllocator<T>>;

// The array's data, grown to hold `size` items and kBlock more of padding.
template <typename T>
T* WithRoom(Scratch<T>& scratch, size_t size) {
  if (scratch.size() < size + kBlock) [[unlikely]]
    scratch.resize(2 * size + kBlock);
  return scratch.data();
}

inline void PrefetchLine([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

}  // namespace adtopic
