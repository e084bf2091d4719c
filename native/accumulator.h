#pragma once

#include "index.h"
#include "scratch.h"

namespace adtopic {

// Adds up a query's rows of one matrix. Its twin is lib/engine/ts/accumulator.ts.
class Accumulator {
 public:
  // Columns past `ranked` are groups, whose sums are kept apart.
  Accumulator(const Matrix& matrix, size_t ranked, const Kernels& kernels);

  void Prefetch(const Query& query) const;
  // Gives every ranked column of a narrow matrix, and of a wide one those that the query reached.
  Scored Accumulate(const Query& query, size_t posting_budget);
  // For a full scan: the sums of a wide matrix, with a 0 for every ranked column that was not reached.
  Scored Widen(const Scored& reached);

  const float* group_sums() const { return group_sums_.data(); }
  // Whether `posting_budget` left any postings out.
  bool pruned() const { return pruned_; }

 private:
  Scored AccumulateNarrow(const Query& query);
  Scored AccumulateWide(const Query& query, size_t posting_budget);
  template <typename Add>
  void AddPostings(size_t start, size_t size, Add add) const;
  void SetGroupsAside();

  const Matrix matrix_;
  const size_t ranked_;
  const Kernels& kernels_;
  bool pruned_ = false;

  Scratch<float> sums_;  // For a wide matrix, all zero between queries.
  Scratch<float> group_sums_;
  Scratch<uint32_t> every_column_;
  Scratch<float> every_sum_;
  Scratch<uint32_t> reached_;
  Scratch<float> reached_sums_;
  Scratch<Weighted<float>> float_rows_;
  Scratch<Weighted<int16_t>> short_rows_;
};

}  // namespace adtopic
