// Four floats at a time, with nothing past the ARMv8.0 that every arm64 processor has.
#include "portable.h"

#ifdef ADTOPIC_NEON
#include <arm_neon.h>

namespace adtopic {
namespace {

float32x4x2_t Widen(int16x8_t cells) {
  return {vcvtq_f32_s32(vmovl_s16(vget_low_s16(cells))), vcvtq_f32_s32(vmovl_high_s16(cells))};
}
float32x4x2_t Load(const float* at) { return {vld1q_f32(at), vld1q_f32(at + 4)}; }
float32x4x2_t Load(const int16_t* at) { return Widen(vld1q_s16(at)); }
float32x4x2_t Load(const int8_t* at) { return Widen(vmovl_s8(vld1_s8(at))); }

template <typename Cell>
void Add(float* sums, const Weighted<Cell>* rows, size_t count, size_t size) {
  for (size_t i = 0; i < size; i += kBlock) {
    float32x4x4_t strip = vld1q_f32_x4(sums + i);
    for (size_t row = 0; row < count; row++) {
      const float32x4x2_t halves[] = {Load(rows[row].cells + i), Load(rows[row].cells + i + 8)};
      for (size_t j = 0; j < 4; j++) {
        strip.val[j] = vaddq_f32(strip.val[j], vmulq_n_f32(halves[j / 2].val[j % 2], rows[row].weight));
      }
    }
    vst1q_f32_x4(sums + i, strip);
  }
}

int32_t Quantize(const float* values, size_t size, int8_t* bytes) {
  return PortableQuantize(values, size, bytes);
}

Bounds FindBounds(const float* scores, size_t size, size_t top) {
  float32x4x4_t best;
  for (auto& lanes : best.val) lanes = vdupq_n_f32(kNoScore);
  for (size_t i = 0; i < size; i += kBlock) {
    for (size_t j = 0; j < 4; j++) best.val[j] = vmaxnmq_f32(best.val[j], vld1q_f32(scores + i + 4 * j));
  }
  float maxima[kBlock];
  vst1q_f32_x4(maxima, best);
  return ReduceLanes(maxima, top);
}

size_t Keep(const Scored& list, float min_score, const Scored& kept) {
  size_t count = 0;
  for (size_t i = 0; i < list.size; i += 4) {
    if (vmaxvq_u32(vcgeq_f32(vld1q_f32(list.scores + i), vdupq_n_f32(min_score))) != 0)
      count = KeepSome(list, i, i + 4, min_score, kept, count);
  }
  return count;
}

int32_t Dot(const int8_t* query, const int8_t* vector, size_t dimensions) {
  int32x4_t sums = vdupq_n_s32(0);
  for (size_t d = 0; d < dimensions; d += 16) {
    const int8x16_t left = vld1q_s8(query + d), right = vld1q_s8(vector + d);
    sums = vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(left), vget_low_s8(right)), left, right));
  }
  return vaddvq_s32(sums);
}

// NEON has no gather.
float GatherDot(const uint32_t* columns, const float* values, size_t size, const float* dense) {
  return kScalar.gather_dot(columns, values, size, dense);
}

}  // namespace

const Kernels kNeon = {
    .name = "neon",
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
#endif
