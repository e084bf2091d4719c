// Views of the arrays that a search reads and writes. lib/engine/engine.ts describes each field.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>

#include "kernels/kernels.h"

namespace adtopic {

inline constexpr size_t kMaxNarrowColumns = 2048;
inline constexpr size_t kMaxColumns = size_t{1} << 26;
inline constexpr size_t kMaxGroups = size_t{1} << 16;
inline constexpr size_t kMaxDimensions = 1024;

constexpr size_t RoundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

inline void Require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

inline void RequireBelow(std::span<const uint32_t> indexes, size_t bound, const char* rule) {
  uint32_t largest = 0;
  for (const uint32_t index : indexes) largest = std::max(largest, index);
  Require(indexes.empty() || largest < bound, rule);
}

inline void RequireOffsets(std::span<const uint32_t> offsets, size_t size) {
  Require(!offsets.empty() && std::is_sorted(offsets.begin(), offsets.end()) && offsets.back() <= size,
          "offsets must rise and stay within their array");
}

// A CSR matrix that has either `columns` and `values`, or packed `cells`.
struct Matrix {
  size_t column_count = 0;
  std::span<const uint32_t> offsets;
  std::span<const uint32_t> columns;
  std::span<const float> values;
  bool packed = false;
  std::span<const int32_t> cells;
  float scale = 1;

  size_t row_count() const { return offsets.size() - 1; }
  bool narrow() const { return column_count <= kMaxNarrowColumns; }
  size_t dense_width() const { return RoundUp(column_count + 1, kBlock); }
  int column_bits() const { return static_cast<int>(std::bit_width(column_count)); }

  // Packed columns need no check: they are masked to column_bits(), and the accumulator has 2^bits slots.
  void Check() const {
    Require(column_count <= kMaxColumns, "too many columns");
    RequireOffsets(offsets, packed ? cells.size() : std::min(columns.size(), values.size()));
    RequireBelow(columns, column_count, "a column lies outside its matrix");
  }
};

struct Vectors {
  std::span<const int8_t> cells;
  std::span<const float> scales;
};

struct Reranking {
  size_t dimensions = 0;
  Vectors row_vectors;
  Vectors column_vectors;
  std::span<const float> biases;
  std::span<const uint32_t> groups;

  void Check(const Matrix& matrix) const {
    Require(dimensions % kLine == 0 && dimensions <= kMaxDimensions, "vectors have a wrong length");
    for (const Vectors& vectors : {row_vectors, column_vectors}) {
      Require(vectors.cells.size() == vectors.scales.size() * dimensions, "each vector needs one scale");
    }
    Require(biases.size() <= matrix.column_count && groups.size() == 2 * biases.size() &&
                column_vectors.scales.size() == biases.size(),
            "each ranked column needs one bias, two groups and one vector");
    RequireBelow(groups, std::min(matrix.column_count - biases.size(), kMaxGroups),
                 "a group lies outside its matrix");
  }
};

struct Index {
  Matrix matrix;
  std::optional<Matrix> transposed;
  std::optional<Reranking> reranking;

  const Index& Checked() const {
    matrix.Check();
    if (reranking) reranking->Check(matrix);
    if (transposed) {
      transposed->Check();
      Require(!transposed->packed && transposed->row_count() == matrix.column_count &&
                  transposed->column_count == matrix.row_count(),
              "the transposed matrix has a wrong shape");
    }
    return *this;
  }
};

// One sparse vector.
struct Query {
  std::span<const uint32_t> rows;
  std::span<const float> weights;
};

struct Queries {
  std::span<const uint32_t> offsets;
  std::span<const uint32_t> rows;
  std::span<const float> weights;
};

struct Hits {
  std::span<uint32_t> found;
  std::span<uint32_t> columns;
  std::span<float> scores;
};

struct SearchOptions {
  size_t top;
  size_t posting_budget;
  float rerank_margin;
  float full_scan_threshold;
  float margin;
};

}  // namespace adtopic
