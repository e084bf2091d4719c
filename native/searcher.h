#pragma once

#include "accumulator.h"
#include "index.h"
#include "reranker.h"
#include "top_k.h"

namespace adtopic {

// Sparse queries times one CSR matrix, then top-k. Its twin is lib/engine/ts/searcher.ts.
// The constructor and Search throw std::invalid_argument rather than reach outside an array.
class Searcher {
 public:
  Searcher(const Index& index, const Kernels& kernels);
  void Search(const Queries& queries, size_t count, const SearchOptions& options, const Hits& hits);

 private:
  void Prefetch(const Query& query) const;
  std::span<Hit> SearchOne(const Query& query, const SearchOptions& options);
  Scored Rerank(Scored sums, const Query& query, const SearchOptions& options);
  void Rescore(std::span<Hit> hits, const Query& query);

  const Index index_;
  const Kernels& kernels_;
  Accumulator accumulator_;
  TopK top_k_;
  std::optional<Reranker> reranker_;
  Scratch<float> query_by_row_;  // All zero between queries.
};

}  // namespace adtopic
