#include "searcher.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace adtopic {
namespace {

void PrefetchLine([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

// One integer that orders hits: by score, and the smaller column first among equals.
uint64_t HitKey(float score, uint32_t column) {
  const auto bits = std::bit_cast<uint32_t>(score + 0.0f);
  const uint32_t ordered = bits >> 31 ? ~bits : bits | 0x80000000;
  return uint64_t{ordered} << 32 | ~column;
}
uint32_t ColumnOf(uint64_t key) { return ~static_cast<uint32_t>(key); }
float ScoreOf(uint64_t key) {
  const auto ordered = static_cast<uint32_t>(key >> 32);
  return std::bit_cast<float>(ordered >> 31 ? ordered & 0x7fffffff : ~ordered);
}

float LargestMagnitude(std::span<const float> values) {
  // Magnitudes order like their bits, and a maximum over integers vectorizes.
  int32_t largest = 0;
  for (const float value : values) largest = std::max(largest, std::bit_cast<int32_t>(value) & 0x7fffffff);
  return std::bit_cast<float>(largest);
}

}  // namespace

Searcher::Searcher(const Index& index, const Kernels& kernels) : index_(index), kernels_(kernels) {
  index.Check();
  const Matrix& matrix = index.matrix;
  ranked_ = index.refinement ? index.refinement->biases.size() : matrix.column_count;
  const size_t reach = RoundUp(size_t{1} << matrix.column_bits(), kLanes);
  sums_.resize(reach);
  group_sums_.resize(matrix.column_count - ranked_);
  candidates_.resize(reach + kBlock);
  scores_.resize(reach);
  if (index.transposed) query_by_row_.resize(matrix.row_count());
  if (index.refinement) {
    dots_.resize(reach);
    embedding_.resize(index.refinement->dimensions);
    embedding_bytes_.resize(index.refinement->dimensions);
  }
}

void Searcher::Search(const Queries& queries, size_t count, const SearchOptions& options, const Hits& hits) {
  Require(count < queries.offsets.size() && count <= hits.found.size(), "too many queries for the buffers");
  const size_t slots = std::min(hits.columns.size(), hits.scores.size());
  Require(options.top > 0 && options.top <= slots / std::max<size_t>(count, 1),
          "too many hits for the buffers");
  const auto offsets = queries.offsets.first(count + 1);
  RequireOffsets(offsets, std::min(queries.rows.size(), queries.weights.size()));
  RequireBelow(queries.rows.first(offsets.back()), index_.matrix.row_count(),
               "a row lies outside its matrix");
  best_.resize(options.top);

  const auto query_at = [&](size_t i) {
    if (i >= count) return Query{};
    const size_t size = offsets[i + 1] - offsets[i];
    return Query{queries.rows.subspan(offsets[i], size), queries.weights.subspan(offsets[i], size)};
  };
  Prefetch(query_at(0).rows);
  for (size_t i = 0; i < count; i++) {
    for (const uint32_t row : query_at(i + 2).rows) PrefetchLine(&index_.matrix.offsets[row]);
    Prefetch(query_at(i + 1).rows);

    const Query query = query_at(i);
    hits.found[i] = 0;
    if (query.rows.empty()) continue;
    if (index_.matrix.narrow()) {
      Spread<true>(query, 0);
    } else {
      Spread<false>(query, index_.transposed ? options.depth : 0);
    }
    const size_t candidates = Shortlist(options);
    if (index_.refinement) Refine(query, candidates);
    const size_t found = Select(candidates, options);
    if (pruned_) Rescore(query, found);

    hits.found[i] = static_cast<uint32_t>(found);
    for (size_t j = 0; j < found; j++) {
      hits.columns[i * options.top + j] = ColumnOf(best_[j]);
      hits.scores[i * options.top + j] = ScoreOf(best_[j]);
    }
  }
}

// Asks for the start of each row while the query before it is worked on.
void Searcher::Prefetch(std::span<const uint32_t> rows) const {
  constexpr size_t kCellsPerLine = 16, kLines = 4;
  const Matrix& matrix = index_.matrix;
  for (const uint32_t row : rows) {
    const size_t start = matrix.offsets[row];
    if (matrix.packed) {
      const size_t end = std::min<size_t>(matrix.offsets[row + 1], start + kLines * kCellsPerLine);
      for (size_t at = start; at < end; at += kCellsPerLine) PrefetchLine(&matrix.cells[at]);
    } else {
      PrefetchLine(matrix.columns.data() + start);
      PrefetchLine(matrix.values.data() + start);
    }
    if (index_.refinement && row < index_.refinement->row_vectors.scales.size()) {
      const size_t dimensions = index_.refinement->dimensions;
      const Vectors& vectors = index_.refinement->row_vectors;
      PrefetchLine(&vectors.scales[row]);
      for (size_t d = 0; d < dimensions; d += kLanes) PrefetchLine(&vectors.cells[row * dimensions + d]);
    }
  }
}

// Adds the query's rows into `sums_`.
template <bool kNarrow>
void Searcher::Spread(const Query& query, size_t depth) {
  const Matrix& matrix = index_.matrix;
  const size_t width = matrix.dense_width();
  const int bits = matrix.column_bits();
  const uint32_t mask = (uint32_t{1} << bits) - 1;
  const double postings_per_weight = depth ? static_cast<double>(depth) / LargestMagnitude(query.weights) : 0;
  float* const sums = sums_.data();
  size_t touched_count = 0;
  pruned_ = false;

  for (size_t i = 0; i < query.rows.size(); i++) {
    const size_t start = matrix.offsets[query.rows[i]];
    size_t size = matrix.offsets[query.rows[i] + 1] - start;
    const float weight = query.weights[i] * matrix.scale;
    if (const double allowed = std::ceil(postings_per_weight * std::abs(query.weights[i]));
        depth && allowed < size) {
      size = static_cast<size_t>(allowed);
      pruned_ = true;
    }
    if (!kNarrow && touched_count + size > touched_.size()) touched_.resize(2 * (touched_count + size));
    uint32_t* const touched = touched_.data();
    const auto add = [&](uint32_t column, float value) {
      if constexpr (!kNarrow) {
        touched[touched_count] = column;
        touched_count += std::bit_cast<uint32_t>(sums[column]) == 0;
      }
      sums[column] += weight * value;
    };

    if (matrix.packed) {
      const auto cells = matrix.cells.subspan(start, size);
      if (kNarrow && 2 * size == width) {
        kernels_.add_i16(sums, reinterpret_cast<const int16_t*>(cells.data()), weight, width);
      } else {
        for (const int32_t cell : cells) add(cell & mask, static_cast<float>(cell >> bits));
      }
    } else if (kNarrow && size == width) {
      kernels_.add_f32(sums, &matrix.values[start], weight, width);
    } else {
      for (size_t at = start; at < start + size; at++) add(matrix.columns[at], matrix.values[at]);
    }
  }
  touched_count_ = touched_count;
}

// Moves the promising columns to `candidates_` and `scores_`, and clears `sums_`.
size_t Searcher::Shortlist(const SearchOptions& options) {
  // Groups are set aside, since they are not ranked.
  std::copy_n(sums_.begin() + ranked_, group_sums_.size(), group_sums_.begin());
  std::fill_n(sums_.begin() + ranked_, group_sums_.size(), 0.0f);

  const bool narrow = index_.matrix.narrow();
  const size_t size = RoundUp(narrow ? ranked_ : touched_count_, kLanes);
  if (!narrow) {
    if (size > touched_sums_.size()) touched_sums_.resize(2 * size);
    if (size + kBlock > candidates_.size()) candidates_.resize(2 * size);
    for (size_t i = 0; i < touched_count_; i++) touched_sums_[i] = std::exchange(sums_[touched_[i]], 0.0f);
    std::fill(touched_sums_.begin() + touched_count_, touched_sums_.begin() + size, 0.0f);
  }
  const float* const sums = narrow ? sums_.data() : touched_sums_.data();

  // Each of `breadth` lanes holds a score as high as the least of their maxima, so that many reach it.
  alignas(64) float maxima[kLanes];
  kernels_.lane_maxima(sums, size, maxima);
  size_t lanes = kLanes;
  for (; lanes > 1 && lanes / 2 >= options.breadth; lanes /= 2) {
    for (size_t i = 0; i < lanes / 2; i++) maxima[i] = std::max(maxima[i], maxima[i + lanes / 2]);
  }
  float lowest = maxima[0], highest = maxima[0];
  for (size_t i = 1; i < lanes; i++) {
    lowest = std::min(lowest, maxima[i]);
    highest = std::max(highest, maxima[i]);
  }

  size_t count = 0;
  if (index_.refinement && highest < options.weak) {
    count = ranked_;
    std::iota(candidates_.begin(), candidates_.begin() + count, 0);
    if (narrow) {
      std::copy_n(sums, count, scores_.begin());
    } else {
      std::fill_n(scores_.begin(), count, 0.0f);
      for (size_t i = 0; i < touched_count_; i++) scores_[touched_[i]] += sums[i];
    }
  } else {
    const float least = std::max(options.breadth > kLanes ? 0 : lowest, std::numeric_limits<float>::min());
    const size_t collected = kernels_.collect(sums, size, least, candidates_.data());
    for (size_t i = 0; i < collected; i++) {
      const uint32_t at = candidates_[i];
      scores_[count] = sums[at];
      candidates_[count] = narrow ? at : touched_[at];
      count += candidates_[count] < ranked_;
    }
  }
  if (narrow) std::fill_n(sums_.begin(), index_.matrix.dense_width(), 0.0f);
  return count;
}

// Sums the vectors of the query's rows into `embedding_bytes_`; returns what scales them to unit length.
float Searcher::Embed(const Query& query) {
  const size_t dimensions = embedding_.size();
  const Vectors& vectors = index_.refinement->row_vectors;
  float* const embedding = embedding_.data();
  int8_t* const bytes = embedding_bytes_.data();
  std::fill_n(embedding, dimensions, 0.0f);
  for (size_t i = 0; i < query.rows.size(); i++) {
    const uint32_t row = query.rows[i];
    if (row >= vectors.scales.size() || vectors.scales[row] == 0) continue;
    kernels_.add_i8(embedding, vectors.cells.data() + row * dimensions,
                    query.weights[i] * vectors.scales[row], dimensions);
  }

  const float step = 127 / LargestMagnitude(embedding_);
  if (!std::isnormal(step)) return 0;
  // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
  for (size_t d = 0; d < dimensions; d++) {
    bytes[d] = static_cast<int8_t>(std::bit_cast<int32_t>(embedding[d] * step + 12582912.0f));
  }
  const uint32_t self = 0;
  int32_t square;
  kernels_.dots_i8(bytes, bytes, dimensions, &self, 1, &square);
  return static_cast<float>(1 / std::sqrt(static_cast<double>(square)));
}

// Adds each candidate's group, bias and dense product to its score.
void Searcher::Refine(const Query& query, size_t count) {
  const Refinement& refinement = *index_.refinement;
  const Vectors& vectors = refinement.column_vectors;
  const float unit = Embed(query);
  kernels_.dots_i8(embedding_bytes_.data(), vectors.cells.data(), refinement.dimensions, candidates_.data(),
                   count, dots_.data());
  for (size_t i = 0; i < count; i++) {
    const uint32_t column = candidates_[i];
    const float dense = static_cast<float>(dots_[i]) * (unit * vectors.scales[column]);
    const float grouped =
        group_sums_[refinement.groups[2 * column]] + group_sums_[refinement.groups[2 * column + 1]];
    scores_[i] += grouped + refinement.biases[column] + dense;
  }
}

// Leaves the best candidates in `best_`, in order.
size_t Searcher::Select(size_t count, const SearchOptions& options) {
  float highest = -std::numeric_limits<float>::infinity();
  for (size_t i = 0; i < count; i++) highest = std::max(highest, scores_[i]);
  const float least = highest - options.margin;
  size_t near = 0;
  for (size_t i = 0; i < count; i++) {
    candidates_[near] = candidates_[i];
    scores_[near] = scores_[i];
    near += scores_[i] >= least;
  }

  size_t found = 0;
  for (size_t i = 0; i < near; i++) {
    const uint64_t key = HitKey(scores_[i], candidates_[i]);
    if (found == options.top && key < best_[found - 1]) continue;
    size_t at = found < options.top ? found++ : found - 1;
    for (; at > 0 && best_[at - 1] < key; at--) best_[at] = best_[at - 1];
    best_[at] = key;
  }
  return found;
}

// Replaces the partial scores in `best_` by whole dot products.
void Searcher::Rescore(const Query& query, size_t count) {
  const Matrix& transposed = *index_.transposed;
  for (size_t i = 0; i < query.rows.size(); i++) query_by_row_[query.rows[i]] += query.weights[i];
  for (size_t i = 0; i < count; i++) {
    const uint32_t column = ColumnOf(best_[i]);
    const size_t start = transposed.offsets[column], size = transposed.offsets[column + 1] - start;
    const float score = kernels_.gather_dot(transposed.columns.data() + start,
                                            transposed.values.data() + start, size, query_by_row_.data());
    best_[i] = HitKey(score, column);
  }
  for (const uint32_t row : query.rows) query_by_row_[row] = 0;
  std::sort(best_.begin(), best_.begin() + count, std::greater<>{});
}

}  // namespace adtopic
