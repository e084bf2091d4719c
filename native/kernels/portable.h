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

inline void PortableAddRuns(float* sums, const uint32_t* runs, const float* run_values, const float* biases,
                            size_t size) {
  for (size_t i = 0; i < size; i++) sums[i] = sums[i] + run_values[runs[i]] + biases[i];
}

}  // namespace adtopic
