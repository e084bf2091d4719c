#pragma once

#include <new>
#include <vector>

#include "index.h"

namespace adtopic {

// Starts arrays on a cache line, where no vector load is split in two.
template <typename T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};
  LineAllocator() = default;
  template <typename U>
  LineAllocator(const LineAllocator<U>&) {}
  T* allocate(size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kLine)); }
  void deallocate(T* data, size_t) { ::operator delete(data, kLine); }
  bool operator==(const LineAllocator&) const = default;
};

template <typename T>
using Scratch = std::vector<T, LineAllocator<T>>;

// Sparse queries times one CSR matrix, then top-k. Its twin is lib/engine/ts-searcher.ts.
// Both calls throw std::invalid_argument rather than reach outside an array.
class Searcher {
 public:
  Searcher(const Index& index, const Kernels& kernels);
  void Search(const Queries& queries, size_t count, const SearchOptions& options, const Hits& hits);

 private:
  struct Query {
    std::span<const uint32_t> rows;
    std::span<const float> weights;
  };

  void Prefetch(std::span<const uint32_t> rows) const;
  template <bool kNarrow>
  void Spread(const Query& query, size_t depth);
  size_t Shortlist(const SearchOptions& options);
  float Embed(const Query& query);
  void Refine(const Query& query, size_t count);
  size_t Select(size_t count, const SearchOptions& options);
  void Rescore(const Query& query, size_t count);

  const Index index_;
  const Kernels& kernels_;
  size_t ranked_ = 0;  // Columns that can be hits; the rest are groups.

  Scratch<float> sums_;  // All zero between queries.
  Scratch<float> group_sums_;
  Scratch<uint32_t> touched_;  // A wide matrix lists the columns that a query reached…
  Scratch<float> touched_sums_;
  size_t touched_count_ = 0;
  bool pruned_ = false;  // …and may have left postings out.

  Scratch<uint32_t> candidates_;
  Scratch<float> scores_;
  Scratch<int32_t> dots_;
  Scratch<uint64_t> best_;

  Scratch<float> query_by_row_;  // All zero between queries.
  Scratch<float> embedding_;
  Scratch<int8_t> embedding_bytes_;
};

}  // namespace adtopic
