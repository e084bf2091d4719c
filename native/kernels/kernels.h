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

// Rows and score lists are padded to whole blocks, and word vectors to whole cache lines, so that no kernel
// but `gather_dot` has a tail to handle.
inline constexpr size_t kBlock = 16;
inline constexpr size_t kLine = 64;

// A dense row and what to multiply it by.
template <typename Cell>
struct Weighted {
  const Cell* cells;
  float weight;
};

template <typename Cell>
using AddRows = void (*)(float* sums, const Weighted<Cell>* rows, size_t count, size_t size);

// The inner loops, for one instruction set. All but `gather_dot` give the same bits in every set.
struct Kernels {
  const char* name;

  // sums[i] += weight * cells[i], for each row in turn; `size` is a multiple of kBlock.
  AddRows<float> add_f32;
  AddRows<int16_t> add_i16;
  AddRows<int8_t> add_i8;

  // sums[i] += run_values[runs[i]], then += biases[i]. A run is a stretch of columns that share one value, so
  // `runs` rises by 0 or 1 from one entry to the next. `run_values` needs kBlock entries of padding.
  void (*add_runs)(float* sums, const uint32_t* runs, const float* run_values, const float* biases,
                   size_t size);

  // Scales `values` so that the largest is 127, and rounds them to `bytes`. Returns the sum of the bytes'
  // squares, or 0 if the values cannot be scaled.
  int32_t (*quantize)(const float* values, size_t size, int8_t* bytes);

  // maxima[j] = the largest scores[i] with i % kBlock == j; `size` is a multiple of kBlock.
  void (*lane_maxima)(const float* scores, size_t size, float* maxima);

  // Lists each i with scores[i] >= min_score, and returns how many. May write kBlock entries past them.
  size_t (*collect)(const float* scores, size_t size, float min_score, uint32_t* indexes);

  // dots[i] = query · (row `rows[i]` of `vectors`); `dimensions` is a multiple of kLine.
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
