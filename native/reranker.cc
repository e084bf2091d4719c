#include "reranker.h"

namespace adtopic {

Reranker::Reranker(const Reranking& reranking, const Kernels& kernels)
    : reranking_(reranking),
      kernels_(kernels),
      biases_(reranking.biases.begin(), reranking.biases.end()),
      embedding_(reranking.dimensions),
      bytes_(reranking.dimensions) {
  columns_.reserve(biases_.size());
  for (uint32_t column = 0; column < biases_.size(); column++) {
    const uint32_t small = reranking.groups[2 * column], large = reranking.groups[2 * column + 1];
    columns_.push_back({biases_[column], {static_cast<uint16_t>(small), static_cast<uint16_t>(large)}});
    if (run_groups_.empty() || run_groups_.back() != Groups{small, large})
      run_groups_.push_back({small, large});
    runs_.push_back(static_cast<uint32_t>(run_groups_.size() - 1));
  }
  run_sums_.resize(run_groups_.size() + kBlock);
  runs_.resize(RoundUp(runs_.size(), kBlock), static_cast<uint32_t>(run_groups_.size()));
  biases_.resize(runs_.size());
}

void Reranker::Prefetch(const Query& query) const {
  const size_t dimensions = reranking_.dimensions;
  const Vectors& vectors = reranking_.row_vectors;
  for (const uint32_t row : query.rows) {
    if (row >= vectors.scales.size()) continue;
    PrefetchLine(&vectors.scales[row]);
    for (size_t d = 0; d < dimensions; d += kLine) PrefetchLine(&vectors.cells[row * dimensions + d]);
  }
}

void Reranker::AddBiases(const Scored& list, const float* group_sums) const {
  for (size_t i = 0; i < list.size; i++) {
    const Column& column = columns_[list.columns[i]];
    list.scores[i] =
        list.scores[i] + (group_sums[column.groups[0]] + group_sums[column.groups[1]]) + column.bias;
  }
}

void Reranker::AddAllBiases(const Scored& list, const float* group_sums) {
  std::transform(run_groups_.begin(), run_groups_.end(), run_sums_.begin(),
                 [=](const Groups& groups) { return group_sums[groups[0]] + group_sums[groups[1]]; });
  kernels_.add_runs(list.scores, runs_.data(), run_sums_.data(), biases_.data(), runs_.size());
}

void Reranker::AddProducts(const Scored& list, const Query& query) {
  const size_t dimensions = reranking_.dimensions;
  const Vectors& vectors = reranking_.row_vectors;
  auto* const rows = WithRoom(rows_, query.rows.size());
  size_t count = 0;
  for (size_t i = 0; i < query.rows.size(); i++) {
    const uint32_t row = query.rows[i];
    if (row < vectors.scales.size())
      rows[count++] = {vectors.cells.data() + row * dimensions, query.weights[i] * vectors.scales[row]};
  }
  std::fill(embedding_.begin(), embedding_.end(), 0.0f);
  kernels_.add_i8(embedding_.data(), rows, count, dimensions);
  const int32_t square = kernels_.quantize(embedding_.data(), dimensions, bytes_.data());
  if (square == 0) return;

  const auto unit = static_cast<float>(1 / std::sqrt(static_cast<double>(square)));
  const auto& [cells, scales] = reranking_.column_vectors;
  kernels_.add_dots(list, bytes_.data(), unit, cells.data(), scales.data(), dimensions);
}

}  // namespace adtopic
