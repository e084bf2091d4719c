// Sixteen floats at a time, and VNNI for bytes: Cascade Lake, Zen 4 and later.
#include "portable.h"

#ifdef ADTOPIC_X86
// GCC 12 warns of the undefined vectors inside its own intrinsics (bug 105593).
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include <bit>

#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni,popcnt")))

namespace adtopic {
namespace {

TARGET __m512 Load(const float* at) { return _mm512_loadu_ps(at); }
TARGET __m512 Load(const int16_t* at) {
  return _mm512_cvtepi32_ps(_mm512_cvtepi16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at))));
}
TARGET __m512 Load(const int8_t* at) {
  return _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at))));
}

// Register blocking: kVectors SIMD registers of sums are loaded once, take every row, and are stored once.
template <size_t kVectors, typename Cell>
TARGET void AddStrip(float* sums, const Weighted<Cell>* rows, size_t count, size_t start) {
  __m512 strip[kVectors];
  for (size_t j = 0; j < kVectors; j++) strip[j] = Load(sums + start + 16 * j);
  for (size_t row = 0; row < count; row++) {
    for (size_t j = 0; j < kVectors; j++)
      strip[j] += rows[row].weight * Load(rows[row].cells + start + 16 * j);
  }
  for (size_t j = 0; j < kVectors; j++) _mm512_storeu_ps(sums + start + 16 * j, strip[j]);
}

template <typename Cell>
TARGET void Add(float* sums, const Weighted<Cell>* rows, size_t count, size_t size) {
  size_t start = 0;
  for (; start + 4 * kBlock <= size; start += 4 * kBlock) AddStrip<4>(sums, rows, count, start);
  for (; start < size; start += kBlock) AddStrip<1>(sums, rows, count, start);
}

// `runs` rises by at most 1 a column, so 16 columns need at most 16 adjacent run values: a load and a
// permute replace a gather.
TARGET void AddRuns(float* sums, const uint32_t* runs, const float* run_values, const float* biases,
                    size_t size) {
  for (size_t i = 0; i < size; i += 16) {
    const __m512 values =
        _mm512_permutexvar_ps(_mm512_sub_epi32(_mm512_loadu_si512(runs + i), _mm512_set1_epi32(runs[i])),
                              Load(run_values + runs[i]));
    _mm512_storeu_ps(sums + i, Load(sums + i) + values + Load(biases + i));
  }
}

TARGET int32_t Quantize(const float* values, size_t size, int8_t* bytes) {
  return PortableQuantize(values, size, bytes);
}

TARGET void LaneMaxima(const float* scores, size_t size, float* maxima) {
  // Two chains, so that each maximum need not wait for the one before.
  __m512 even = _mm512_set1_ps(kNoScore), odd = even;
  size_t i = 0;
  for (; i + 2 * kBlock <= size; i += 2 * kBlock) {
    even = _mm512_max_ps(Load(scores + i), even);
    odd = _mm512_max_ps(Load(scores + i + kBlock), odd);
  }
  if (i < size) even = _mm512_max_ps(Load(scores + i), even);
  _mm512_storeu_ps(maxima, _mm512_max_ps(even, odd));
}

TARGET size_t Collect(const float* scores, size_t size, float min_score, uint32_t* indexes) {
  const __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  const __m512 bound = _mm512_set1_ps(min_score);
  size_t count = 0;
  for (size_t start = 0; start < size; start += 64 * kBlock) {
    // Most blocks have no score that passes, so first set a bit for each that has one, then visit only those.
    uint64_t marked = 0;
    for (size_t i = std::min(size, start + 64 * kBlock); i > start; i -= kBlock) {
      marked = 2 * marked + (_mm512_cmp_ps_mask(Load(scores + i - kBlock), bound, _CMP_GE_OQ) != 0);
    }
    for (; marked != 0; marked &= marked - 1) {
      const auto i = static_cast<int>(start + std::countr_zero(marked) * kBlock);
      const __mmask16 mask = _mm512_cmp_ps_mask(Load(scores + i), bound, _CMP_GE_OQ);
      // Compressing straight to memory is microcoded on Zen 4, so compress in a register.
      _mm512_storeu_si512(indexes + count,
                          _mm512_maskz_compress_epi32(mask, _mm512_add_epi32(lanes, _mm512_set1_epi32(i))));
      count += std::popcount(mask);
    }
  }
  return count;
}

// VNNI multiplies unsigned by signed bytes, so this adds query · (vector + 128). Dots subtracts the excess.
TARGET __m512i AddShiftedProducts(__m512i sums, const int8_t* query, __m512i vector) {
  return _mm512_dpbusd_epi32(sums, _mm512_xor_si512(vector, _mm512_set1_epi8(-128)),
                             _mm512_loadu_si512(query));
}

TARGET void Dots(const int8_t* query, const int8_t* vectors, size_t dimensions, const uint32_t* rows,
                 size_t count, int32_t* dots) {
  const __m512i zero = _mm512_setzero_si512();
  __m512i shift = zero;
  for (size_t d = 0; d < dimensions; d += 64) shift = AddShiftedProducts(shift, query + d, zero);
  for (size_t i = 0; i < count; i++) {
    const int8_t* vector = vectors + rows[i] * dimensions;
    __m512i sums = _mm512_sub_epi32(zero, shift);
    for (size_t d = 0; d < dimensions; d += 64) {
      sums = AddShiftedProducts(sums, query + d, _mm512_loadu_si512(vector + d));
    }
    dots[i] = _mm512_reduce_add_epi32(sums);
  }
}

TARGET float GatherDot(const uint32_t* columns, const float* values, size_t size, const float* dense) {
  __m512 sums = _mm512_setzero_ps();
  for (size_t i = 0; i < size; i += 16) {
    const __mmask16 mask = size - i < 16 ? (1u << (size - i)) - 1 : 0xffff;
    const __m512i at = _mm512_maskz_loadu_epi32(mask, columns + i);
    sums += _mm512_maskz_loadu_ps(mask, values + i) *
            _mm512_mask_i32gather_ps(_mm512_setzero_ps(), mask, at, dense, 4);
  }
  return _mm512_reduce_add_ps(sums);
}

}  // namespace

const Kernels kAvx512 = {"avx512", Add<float>, Add<int16_t>, Add<int8_t>, AddRuns,
                         Quantize, LaneMaxima, Collect,      Dots,        GatherDot};

}  // namespace adtopic
#endif
