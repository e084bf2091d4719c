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

// Columns and their scores, as one stage hands them to the next. Both arrays have room for kBlock more
// entries.
struct Scored {
  uint32_t* columns;
  float* scores;
  size_t size;
};

struct Bounds {
  float best;
  float reached_by_top;  // At least `top` of the scores are this high.
};

// The inner loops, for one instruction set. All but `gather_dot` give the same bits in every set.
struct Kernels {
  const char* name;

  // sums[i] += weight * cells[i], for each row in turn; `size` is a multiple of kBlock.
  AddRows<float> add_f32;
  AddRows<int16_t> add_i16;
  AddRows<int8_t> add_i8;

  // Adds sparse rows of packed cells, each with its column in the low `bits` and its value above.
  void (*add_postings)(float* sums, const int32_t* cells, size_t size, int bits, float weight);

  // sums[i] += run_values[runs[i]], then += biases[i]. A run is a stretch of columns that share one value, so
  // `runs` rises by 0 or 1 from one entry to the next. `run_values` needs kBlock entries of padding.
  void (*add_runs)(float* sums, const uint32_t* runs, const float* run_values, const float* biases,
                   size_t size);

  // Scales `values` so that the largest is 127, and rounds them to `bytes`. Returns the sum of the bytes'
  // squares, or 0 if the values cannot be scaled.
  int32_t (*quantize)(const float* values, size_t size, int8_t* bytes);

  // Deals the scores to the fewest lanes, a power of two, that are `top` or more. Each lane's maximum is one
  // score, so `top` scores reach the smallest. `top` is at most kBlock, and `size` a multiple of it.
  Bounds (*bounds)(const float* scores, size_t size, size_t top);

  // Copies to `kept` the entries with a score of at least `min_score`, and returns how many. The size of
  // `list` is a multiple of kBlock.
  size_t (*keep)(const Scored& list, float min_score, const Scored& kept);

  // Adds to each score its column's vector · query × (unit × its scale); `dimensions` is a multiple of kLine.
  // May also do so for the padding, whose columns must have vectors.
  void (*add_dots)(const Scored& list, const int8_t* query, float unit, const int8_t* vectors,
                   const float* scales, size_t dimensions);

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
