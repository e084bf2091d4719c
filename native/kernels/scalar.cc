// The reference that every other instruction set is checked against.
#include <algorithm>

#include "portable.h"

namespace adtopic {
namespace {

template <typename Cell>
void Add(float* sums, const Weighted<Cell>* rows, size_t count, size_t size) {
  for (size_t row = 0; row < count; row++) {
    const auto [cells, weight] = rows[row];
    for (size_t i = 0; i < size; i++) sums[i] += weight * static_cast<float>(cells[i]);
  }
}

int32_t Quantize(const float* values, size_t size, int8_t* bytes) {
  return PortableQuantize(values, size, bytes);
}

void LaneMaxima(const float* scores, size_t size, float* maxima) {
  std::fill_n(maxima, kBlock, kNoScore);
  for (size_t i = 0; i < size; i++) maxima[i % kBlock] = std::max(maxima[i % kBlock], scores[i]);
}

size_t Collect(const float* scores, size_t size, float min_score, uint32_t* indexes) {
  size_t count = 0;
  for (uint32_t i = 0; i < size; i++) {
    indexes[count] = i;
    count += scores[i] >= min_score;
  }
  return count;
}

void Dots(const int8_t* query, const int8_t* vectors, size_t dimensions, const uint32_t* rows, size_t count,
          int32_t* dots) {
  for (size_t i = 0; i < count; i++) {
    const int8_t* vector = vectors + rows[i] * dimensions;
    int32_t dot = 0;
    for (size_t d = 0; d < dimensions; d++) dot += query[d] * vector[d];
    dots[i] = dot;
  }
}

float GatherDot(const uint32_t* columns, const float* values, size_t size, const float* dense) {
  double dot = 0;
  for (size_t i = 0; i < size; i++) dot += static_cast<double>(values[i]) * dense[columns[i]];
  return static_cast<float>(dot);
}

}  // namespace

const Kernels kScalar = {"scalar", Add<float>, Add<int16_t>, Add<int8_t>, PortableAddRuns,
                         Quantize, LaneMaxima, Collect,      Dots,        GatherDot};

}  // namespace adtopic
