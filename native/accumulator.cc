#include "accumulator.h"

#include <numeric>
#include <utility>

namespace adtopic {

Accumulator::Accumulator(const Matrix& matrix, size_t ranked, const Kernels& kernels)
    : matrix_(matrix),
      ranked_(ranked),
      kernels_(kernels),
      sums_((size_t{1} << matrix.column_bits()) + 2 * kBlock),
      group_sums_(matrix.column_count - ranked),
      every_column_(ranked + kBlock) {
  std::iota(every_column_.begin(), every_column_.end(), 0);
}

void Accumulator::Prefetch(const Query& query) const {
  constexpr size_t kCellsPerLine = kLine / 4, kMaxLines = 8;
  for (const uint32_t row : query.rows) {
    const size_t start = matrix_.offsets[row];
    if (matrix_.packed) {
      const size_t end = std::min<size_t>(matrix_.offsets[row + 1], start + kMaxLines * kCellsPerLine);
      for (size_t at = start & -kCellsPerLine; at < end; at += kCellsPerLine)
        PrefetchLine(&matrix_.cells[at]);
    } else {
      PrefetchLine(matrix_.columns.data() + start);
      PrefetchLine(matrix_.values.data() + start);
    }
  }
}

Scored Accumulator::Accumulate(const Query& query, size_t posting_budget) {
  return matrix_.narrow() ? AccumulateNarrow(query) : AccumulateWide(query, posting_budget);
}

template <typename Add>
void Accumulator::AddPostings(size_t start, size_t size, Add add) const {
  if (matrix_.packed) {
    const int bits = matrix_.column_bits();
    const uint32_t mask = (uint32_t{1} << bits) - 1;
#pragma GCC unroll 4
    for (const int32_t cell : matrix_.cells.subspan(start, size))
      add(cell & mask, static_cast<float>(cell >> bits));
  } else {
    const uint32_t* const columns = matrix_.columns.data() + start;
    const float* const values = matrix_.values.data() + start;
    for (size_t i = 0; i < size; i++) add(columns[i], values[i]);
  }
}

// Sparse rows first, then the dense ones together.
Scored Accumulator::AccumulateNarrow(const Query& query) {
  const size_t width = matrix_.dense_width();
  const size_t dense_size = matrix_.packed ? width / 2 : width;
  float* const sums = sums_.data();
  auto* const float_rows = WithRoom(float_rows_, query.rows.size());
  auto* const short_rows = WithRoom(short_rows_, query.rows.size());
  size_t dense_count = 0;
  std::fill_n(sums, width, 0.0f);
  for (size_t i = 0; i < query.rows.size(); i++) {
    const size_t start = matrix_.offsets[query.rows[i]], size = matrix_.offsets[query.rows[i] + 1] - start;
    const float weight = query.weights[i] * matrix_.scale;
    if (size != dense_size && matrix_.packed) {
      kernels_.add_postings(sums, matrix_.cells.data() + start, size, matrix_.column_bits(), weight);
    } else if (size != dense_size) {
      AddPostings(start, size, [=](uint32_t column, float value) { sums[column] += weight * value; });
    } else if (matrix_.packed) {
      short_rows[dense_count++] = {reinterpret_cast<const int16_t*>(&matrix_.cells[start]), weight};
    } else {
      float_rows[dense_count++] = {&matrix_.values[start], weight};
    }
  }
  if (dense_count > 0) {
    matrix_.packed ? kernels_.add_i16(sums, short_rows, dense_count, width)
                   : kernels_.add_f32(sums, float_rows, dense_count, width);
  }
  SetGroupsAside();
  return {every_column_.data(), sums, ranked_};
}

Scored Accumulator::AccumulateWide(const Query& query, size_t posting_budget) {
  const double postings_per_weight =
      posting_budget
          ? static_cast<double>(posting_budget) / LargestMagnitude(query.weights.data(), query.weights.size())
          : 0;
  float* const sums = sums_.data();
  size_t count = 0;
  pruned_ = false;
  for (size_t i = 0; i < query.rows.size(); i++) {
    const size_t start = matrix_.offsets[query.rows[i]];
    size_t size = matrix_.offsets[query.rows[i] + 1] - start;
    if (const double allowed = postings_per_weight * std::abs(query.weights[i]) + 1;
        posting_budget && allowed < size) {
      size = static_cast<size_t>(allowed);
      pruned_ = true;
    }
    const float weight = query.weights[i] * matrix_.scale;
    uint32_t* const reached = WithRoom(reached_, count + size);
    AddPostings(start, size, [&count, reached, sums, weight](uint32_t column, float value) {
      const float before = sums[column];
      sums[column] = before + weight * value;
      reached[count] = column;
      count += std::bit_cast<uint32_t>(before) == 0;
    });
  }
  SetGroupsAside();

  // Collect and clear the sums. A column listed twice, as its sum returned to 0, reads 0 the second time.
  uint32_t* const reached = reached_.data();
  float* const reached_sums = WithRoom(reached_sums_, count);
  const size_t ranked = ranked_;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const uint32_t column = reached[i];
    const float sum = std::exchange(sums[column], 0.0f);
    reached[kept] = column;
    reached_sums[kept] = sum;
    kept += (std::bit_cast<uint32_t>(sum) != 0) & (column < ranked);
  }
  return {reached, reached_sums, kept};
}

void Accumulator::SetGroupsAside() {
  std::copy_n(sums_.begin() + ranked_, group_sums_.size(), group_sums_.begin());
}

Scored Accumulator::Widen(const Scored& reached) {
  every_sum_.assign(ranked_ + kBlock, 0.0f);
  for (size_t i = 0; i < reached.size; i++) every_sum_[reached.columns[i]] = reached.scores[i];
  return {every_column_.data(), every_sum_.data(), ranked_};
}

}  // namespace adtopic
