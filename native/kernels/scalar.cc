// The reference that every other instruction set is checked against.
#include <algorithm>

#include "kernels.h"

namespace adtopic {
namespace {

template <typename Cell>
void Add(float* sums, const Cell* row, float weight, size_t size) {
  for (size_t i = 0; i < size; i++) sums[i] += weight * static_cast<float>(row[i]);
}

void LaneMaxima(const float* scores, size_t size, float* maxima) {
  std::fill_n(maxima, kLanes, 0.0f);
  for (size_t i = 0; i < size; i++) maxima[i % kLanes] = std::max(maxima[i % kLanes], scores[i]);
}

size_t Collect(const float* scores, size_t size, float least, uint32_t* indexes) {
  size_t count = 0;
  for (uint32_t i = 0; i < size; i++) {
    indexes[count] = i;
    count += scores[i] >= least;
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

const Kernels kScalar = {"scalar",   Add<float>, Add<int16_t>, Add<int8_t>,
                         LaneMaxima, Collect,    Dots,         GatherDot};

}  // namespace adtopic
