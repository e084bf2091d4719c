#pragma once

#include <array>

#include "index.h"
#include "scratch.h"

namespace adtopic {

// Adds a Reranking's terms to scores. Its twin is lib/engine/ts/reranker.ts.
class Reranker {
 public:
  Reranker(const Reranking& reranking, const Kernels& kernels);

  void Prefetch(const Query& query) const;
  // Adds to each column's score the sums of its two groups, and its bias.
  void AddBiases(const Scored& list, const float* group_sums) const;
  // The same, faster, for a list of every column in order.
  void AddAllBiases(const Scored& list, const float* group_sums);
  // Adds each column's dense product with the query.
  void AddProducts(const Scored& list, const Query& query);

 private:
  // Columns are read at random, so what each needs is kept together, and small.
  struct Column {
    float bias;
    uint16_t groups[2];
  };
  // Neighbouring columns mostly lie in the same groups. Such a stretch is a run.
  using Groups = std::array<uint32_t, 2>;

  const Reranking reranking_;
  const Kernels& kernels_;
  Scratch<Column> columns_;
  Scratch<Groups> run_groups_;
  Scratch<float> run_sums_;
  Scratch<uint32_t> runs_;
  Scratch<float> biases_;
  Scratch<Weighted<int8_t>> rows_;
  Scratch<float> embedding_;
  Scratch<int8_t> bytes_;
};

}  // namespace adtopic
