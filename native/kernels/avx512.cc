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

// Unpacks and multiplies a block at a time. The additions stay scalar, as a scatter is slower.
TARGET void AddPostings(float* sums, const int32_t* cells, size_t size, int bits, float weight) {
  constexpr size_t kChunk = 16 * kBlock;
  alignas(kLine) uint32_t columns[kChunk];
  alignas(kLine) float products[kChunk];
  for (size_t start = 0; start < size; start += kChunk) {
    const size_t count = std::min(kChunk, size - start);
    for (size_t i = 0; i < count; i += kBlock) {
      const __m512i block = _mm512_maskz_loadu_epi32(
          static_cast<__mmask16>((1u << std::min(count - i, kBlock)) - 1), cells + start + i);
      _mm512_store_si512(columns + i, _mm512_and_si512(block, _mm512_set1_epi32((1 << bits) - 1)));
      _mm512_store_ps(products + i, weight * _mm512_cvtepi32_ps(_mm512_srai_epi32(block, bits)));
    }
    for (size_t i = 0; i < count; i += 8) {
      for (size_t j = i; j < i + 8; j++) sums[columns[j]] += products[j];
    }
  }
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

// Each lane's neighbour at a distance, which is a power of two.
TARGET __m512 Swapped(__m512 lanes, int distance) {
  const __m512i places = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  return _mm512_permutexvar_ps(_mm512_xor_si512(places, _mm512_set1_epi32(distance)), lanes);
}

TARGET Bounds FindBounds(const float* scores, size_t size, size_t top) {
  // Two chains, so that each maximum need not wait for the one before.
  __m512 even = _mm512_set1_ps(kNoScore), odd = even;
  size_t i = 0;
  for (; i + 2 * kBlock <= size; i += 2 * kBlock) {
    even = _mm512_max_ps(Load(scores + i), even);
    odd = _mm512_max_ps(Load(scores + i + kBlock), odd);
  }
  if (i < size) even = _mm512_max_ps(Load(scores + i), even);
  __m512 maxima = _mm512_max_ps(even, odd);
  for (size_t half = kBlock / 2; half >= top; half /= 2)
    maxima = _mm512_max_ps(maxima, Swapped(maxima, static_cast<int>(half)));
  return {_mm512_reduce_max_ps(maxima), _mm512_reduce_min_ps(maxima)};
}

TARGET size_t Keep(const Scored& list, float min_score, const Scored& kept) {
  const auto [columns, scores, size] = list;
  const auto [kept_columns, kept_scores, _] = kept;
  size_t count = 0;
  const __m512 bound = _mm512_set1_ps(min_score);
  for (size_t start = 0; start < size; start += 64 * kBlock) {
    // Most blocks have no score that passes, so first set a bit for each that has one, then visit only those.
    uint64_t marked = 0;
    for (size_t i = std::min(size, start + 64 * kBlock); i > start; i -= kBlock) {
      marked = 2 * marked + (_mm512_cmp_ps_mask(Load(scores + i - kBlock), bound, _CMP_GE_OQ) != 0);
    }
    for (; marked != 0; marked &= marked - 1) {
      const size_t i = start + std::countr_zero(marked) * kBlock;
      const __m512 block = Load(scores + i);
      const __mmask16 mask = _mm512_cmp_ps_mask(block, bound, _CMP_GE_OQ);
      // Compressing straight to memory is microcoded on Zen 4, so compress in a register.
      _mm512_storeu_si512(kept_columns + count,
                          _mm512_maskz_compress_epi32(mask, _mm512_loadu_si512(columns + i)));
      _mm512_storeu_ps(kept_scores + count, _mm512_maskz_compress_ps(mask, block));
      count += std::popcount(mask);
    }
  }
  return count;
}

// VNNI multiplies unsigned by signed bytes, so this adds query · (vector + 128). AddDots subtracts the
// excess.
TARGET __m512i AddShiftedProducts(__m512i sums, const int8_t* query, __m512i vector) {
  return _mm512_dpbusd_epi32(sums, _mm512_xor_si512(vector, _mm512_set1_epi8(-128)),
                             _mm512_loadu_si512(query));
}

// Lane i of the result is the sum of all lanes of sums[i]. Reducing them together takes a third of the
// shuffles.
TARGET __m256i SumLanes(const __m512i (&sums)[8]) {
  __m512i pairs[4], quads[2];
  for (size_t i = 0; i < 4; i++) {
    pairs[i] = _mm512_add_epi32(_mm512_unpacklo_epi32(sums[2 * i], sums[2 * i + 1]),
                                _mm512_unpackhi_epi32(sums[2 * i], sums[2 * i + 1]));
  }
  for (size_t i = 0; i < 2; i++) {
    quads[i] = _mm512_add_epi32(_mm512_unpacklo_epi64(pairs[2 * i], pairs[2 * i + 1]),
                                _mm512_unpackhi_epi64(pairs[2 * i], pairs[2 * i + 1]));
  }
  const __m512i halves = _mm512_add_epi32(_mm512_shuffle_i32x4(quads[0], quads[1], 0x44),
                                          _mm512_shuffle_i32x4(quads[0], quads[1], 0xee));
  return _mm512_castsi512_si256(_mm512_add_epi32(_mm512_shuffle_i32x4(halves, halves, 0x08),
                                                 _mm512_shuffle_i32x4(halves, halves, 0x0d)));
}

TARGET void AddDots(const Scored& list, const int8_t* query, float unit, const int8_t* vectors,
                    const float* scales, size_t dimensions) {
  const auto [columns, scores, size] = list;
  const __m512i zero = _mm512_setzero_si512();
  __m512i excess = zero;
  for (size_t d = 0; d < dimensions; d += kLine) excess = AddShiftedProducts(excess, query + d, zero);
  for (size_t i = 0; i < size; i += 8) {
    __m512i sums[8];
    std::fill_n(sums, 8, _mm512_sub_epi32(zero, excess));
    for (size_t d = 0; d < dimensions; d += kLine) {
      for (size_t j = 0; j < 8; j++) {
        const int8_t* const vector = vectors + columns[i + j] * dimensions;
        sums[j] = AddShiftedProducts(sums[j], query + d, _mm512_loadu_si512(vector + d));
      }
    }
    const uint32_t* const at = columns + i;
    const __m256 scale = _mm256_setr_ps(scales[at[0]], scales[at[1]], scales[at[2]], scales[at[3]],
                                        scales[at[4]], scales[at[5]], scales[at[6]], scales[at[7]]);
    _mm256_storeu_ps(scores + i,
                     _mm256_loadu_ps(scores + i) + _mm256_cvtepi32_ps(SumLanes(sums)) * (unit * scale));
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

const Kernels kAvx512 = {
    .name = "avx512",
    .add_f32 = Add<float>,
    .add_i16 = Add<int16_t>,
    .add_i8 = Add<int8_t>,
    .add_postings = AddPostings,
    .add_runs = AddRuns,
    .quantize = Quantize,
    .bounds = FindBounds,
    .keep = Keep,
    .add_dots = AddDots,
    .gather_dot = GatherDot,
};

}  // namespace adtopic
#endif
