// Plain loops that several instruction sets share. Each inlines its own copy, which the compiler vectorizes.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels.h"

namespace adtopic {

inline constexpr float kNoScore = -std::numeric_limits<float>::infinity();

[[gnu::always_inline]] inline float LargestMagnitude(const float* values, size_t size) {
  // Non-negative IEEE floats compare as their bit patterns do, and an integer maximum vectorizes.
  int32_t largest = 0;
  for (size_t i = 0; i < size; i++)
    largest = std::max(largest, std::bit_cast<int32_t>(values[i]) & 0x7fffffff);
  return std::bit_cast<float>(largest);
}

[[gnu::always_inline]] inline int32_t PortableQuantize(const float* __restrict values, size_t size,
                                                       int8_t* __restrict bytes) {
  const float step = 127 / LargestMagnitude(values, size);
  if (!std::isnormal(step)) return 0;
  int32_t square = 0;
  for (size_t i = 0; i < size; i++) {
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    bytes[i] = static_cast<int8_t>(std::bit_cast<int32_t>(values[i] * step + 12582912.0f));
    square += bytes[i] * bytes[i];
  }
  return square;
}

inline void PortableAddPostings(float* sums, const int32_t* cells, size_t size, int bits, float weight) {
  const int32_t mask = (1 << bits) - 1;
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++) sums[cells[i] & mask] += weight * static_cast<float>(cells[i] >> bits);
}

// The bounds, from the maxima of kBlock lanes.
inline Bounds ReduceLanes(float* maxima, size_t top) {
  size_t lanes = kBlock;
  for (; lanes / 2 >= top; lanes /= 2) {
    for (size_t i = 0; i < lanes / 2; i++) maxima[i] = std::max(maxima[i], maxima[i + lanes / 2]);
  }
  Bounds bounds = {maxima[0], maxima[0]};
  for (size_t i = 1; i < lanes; i++)
    bounds = {std::max(bounds.best, maxima[i]), std::min(bounds.reached_by_top, maxima[i])};
  return bounds;
}

// Keeps those that pass of the entries from `start` to `end`, after the `count` that `kept` has.
inline size_t KeepSome(const Scored& list, size_t start, size_t end, float min_score, const Scored& kept,
                       size_t count) {
  for (size_t i = start; i < end; i++) {
    kept.columns[count] = list.columns[i];
    kept.scores[count] = list.scores[i];
    count += list.scores[i] >= min_score;
  }
  return count;
}

template <auto Dot>
[[gnu::always_inline]] inline void PortableAddDots(const Scored& list, const int8_t* query, float unit,
                                                   const int8_t* vectors, const float* scales,
                                                   size_t dimensions) {
  for (size_t i = 0; i < list.size; i++) {
    const int32_t dot = Dot(query, vectors + list.columns[i] * dimensions, dimensions);
    list.scores[i] += static_cast<float>(dot) * (unit * scales[list.columns[i]]);
  }
}

inline void PortableAddRuns(float* sums, const uint32_t* runs, const float* run_values, const float* biases,
                            size_t size) {
  for (size_t i = 0; i < size; i++) sums[i] = sums[i] + run_values[runs[i]] + biases[i];
}

}  // namespace adtopic
