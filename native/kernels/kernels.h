#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#if defined(__x86_64__) && defined(__GNUC__)
#define ADTOPIC_X86 1
#elif defined(__aarch64__)
#define ADTOPIC_NEON 1
#endif

namespace adtopic {

// Dense rows are padded to whole blocks, and score lists and word vectors to whole lanes, so that no kernel
// has a tail to handle.
inline constexpr size_t kBlock = 16;
inline constexpr size_t kLanes = 64;

// The inner loops, for one instruction set. All but `gather_dot` give the same bits in every set.
struct Kernels {
  const char* name;

  // sums[i] += weight * row[i]; `size` is a multiple of kBlock.
  void (*add_f32)(float* sums, const float* row, float weight, size_t size);
  void (*add_i16)(float* sums, const int16_t* row, float weight, size_t size);
  void (*add_i8)(float* sums, const int8_t* row, float weight, size_t size);

  // maxima[j] = the largest of 0 and every scores[i] with i % kLanes == j; `size` is a multiple of kLanes.
  void (*lane_maxima)(const float* scores, size_t size, float* maxima);

  // Lists each i with scores[i] >= least, and returns how many. May write kBlock entries past them.
  size_t (*collect)(const float* scores, size_t size, float least, uint32_t* indexes);

  // dots[i] = query · (row `rows[i]` of `vectors`); `dimensions` is a multiple of kLanes.
  void (*dots_i8)(const int8_t* query, const int8_t* vectors, size_t dimensions, const uint32_t* rows,
                  size_t count, int32_t* dots);

  // The sum of values[i] * dense[columns[i]].
  float (*gather_dot)(const uint32_t* columns, const float* values, size_t size, const float* dense);
};

extern const Kernels kScalar;
extern const Kernels kAvx2;
extern const Kernels kAvx512;
extern const Kernels kNeon;

// The sets that this processor runs and that agree with the scalar one, fastest first.
const std::vector<const Kernels*>& UsableKernels();

}  // namespace adtopic
