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

Bounds FindBounds(const float* scores, size_t size, size_t top) {
  float maxima[kBlock];
  std::fill_n(maxima, kBlock, kNoScore);
  for (size_t i = 0; i < size; i++) maxima[i % kBlock] = std::max(maxima[i % kBlock], scores[i]);
  return ReduceLanes(maxima, top);
}

size_t Keep(const Scored& list, float min_score, const Scored& kept) {
  return KeepSome(list, 0, list.size, min_score, kept, 0);
}

int32_t Dot(const int8_t* query, const int8_t* vector, size_t dimensions) {
  int32_t dot = 0;
  for (size_t d = 0; d < dimensions; d++) dot += query[d] * vector[d];
  return dot;
}

float GatherDot(const uint32_t* columns, const float* values, size_t size, const float* dense) {
  double dot = 0;
  for (size_t i = 0; i < size; i++) dot += static_cast<double>(values[i]) * dense[columns[i]];
  return static_cast<float>(dot);
}

}  // namespace

const Kernels kScalar = {
    .name = "scalar",
    .add_f32 = Add<float>,
    .add_i16 = Add<int16_t>,
    .add_i8 = Add<int8_t>,
    .add_postings = PortableAddPostings,
    .add_runs = PortableAddRuns,
    .quantize = Quantize,
    .bounds = FindBounds,
    .keep = Keep,
    .add_dots = PortableAddDots<Dot>,
    .gather_dot = GatherDot,
};

}  // namespace adtopic
