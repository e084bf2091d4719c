// Eight floats at a time: Haswell, Zen and later.
#include "portable.h"

#ifdef ADTOPIC_X86
#include <immintrin.h>

#include <array>
#include <bit>

#define TARGET __attribute__((target("avx2,popcnt")))

namespace adtopic {
namespace {

TARGET __m256i LoadInts(const void* at) { return _mm256_loadu_si256(static_cast<const __m256i*>(at)); }
TARGET __m256 Load(const float* at) { return _mm256_loadu_ps(at); }
TARGET __m256 Load(const int16_t* at) {
  return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at))));
}
TARGET __m256 Load(const int8_t* at) { return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadu_si64(at))); }

// Register blocking: kVectors SIMD registers of sums are loaded once, take every row, and are stored once.
template <size_t kVectors, typename Cell>
TARGET void AddStrip(float* sums, const Weighted<Cell>* rows, size_t count, size_t start) {
  __m256 strip[kVectors];
  for (size_t j = 0; j < kVectors; j++) strip[j] = Load(sums + start + 8 * j);
  for (size_t row = 0; row < count; row++) {
    for (size_t j = 0; j < kVectors; j++)
      strip[j] += rows[row].weight * Load(rows[row].cells + start + 8 * j);
  }
  for (size_t j = 0; j < kVectors; j++) _mm256_storeu_ps(sums + start + 8 * j, strip[j]);
}

template <typename Cell>
TARGET void Add(float* sums, const Weighted<Cell>* rows, size_t count, size_t size) {
  size_t start = 0;
  for (; start + 4 * kBlock <= size; start += 4 * kBlock) AddStrip<8>(sums, rows, count, start);
  for (; start < size; start += kBlock) AddStrip<2>(sums, rows, count, start);
}

// `runs` rises by at most 1 a column, so 8 columns need at most 8 adjacent run values: a load and a permute
// replace a gather.
TARGET void AddRuns(float* sums, const uint32_t* runs, const float* run_values, const float* biases,
                    size_t size) {
  for (size_t i = 0; i < size; i += 8) {
    const __m256 values = _mm256_permutevar8x32_ps(
        Load(run_values + runs[i]), _mm256_sub_epi32(LoadInts(runs + i), _mm256_set1_epi32(runs[i])));
    _mm256_storeu_ps(sums + i, Load(sums + i) + values + Load(biases + i));
  }
}

TARGET int32_t Quantize(const float* values, size_t size, int8_t* bytes) {
  return PortableQuantize(values, size, bytes);
}

TARGET Bounds FindBounds(const float* scores, size_t size, size_t top) {
  __m256 low = _mm256_set1_ps(kNoScore), high = low;
  for (size_t i = 0; i < size; i += kBlock) {
    low = _mm256_max_ps(Load(scores + i), low);
    high = _mm256_max_ps(Load(scores + i + 8), high);
  }
  float maxima[kBlock];
  _mm256_storeu_ps(maxima, low);
  _mm256_storeu_ps(maxima + 8, high);
  return ReduceLanes(maxima, top);
}

// AVX2 cannot compress a vector, so each mask looks up the positions of its set bits, a byte for each.
constexpr auto kSetBits = [] {
  std::array<uint64_t, 256> table{};
  for (unsigned mask = 0; mask < 256; mask++) {
    for (int bit = 7; bit >= 0; bit--) {
      if (mask >> bit & 1) table[mask] = table[mask] << 8 | bit;
    }
  }
  return table;
}();

TARGET size_t Keep(const Scored& list, float min_score, const Scored& kept) {
  const auto [columns, scores, size] = list;
  const auto [kept_columns, kept_scores, _] = kept;
  size_t count = 0;
  for (size_t i = 0; i < size; i += 8) {
    const __m256 block = Load(scores + i);
    const unsigned mask = _mm256_movemask_ps(_mm256_cmp_ps(block, _mm256_set1_ps(min_score), _CMP_GE_OQ));
    const __m256i positions = _mm256_cvtepu8_epi32(_mm_loadu_si64(&kSetBits[mask]));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(kept_columns + count),
                        _mm256_permutevar8x32_epi32(LoadInts(columns + i), positions));
    _mm256_storeu_ps(kept_scores + count, _mm256_permutevar8x32_ps(block, positions));
    count += std::popcount(mask);
  }
  return count;
}

TARGET int32_t Dot(const int8_t* query, const int8_t* vector, size_t dimensions) {
  __m256i sums = _mm256_setzero_si256();
  for (size_t d = 0; d < dimensions; d += 32) {
    // maddubs multiplies unsigned by signed bytes, so use v * q = |v| * (sign(v) * q).
    const __m256i cells = LoadInts(vector + d);
    const __m256i pairs =
        _mm256_maddubs_epi16(_mm256_abs_epi8(cells), _mm256_sign_epi8(LoadInts(query + d), cells));
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
  }
  __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
  sum = _mm_add_epi32(sum, _mm_unpackhi_epi64(sum, sum));
  return _mm_cvtsi128_si32(sum) + _mm_extract_epi32(sum, 1);
}

TARGET void AddDots(const Scored& list, const int8_t* query, float unit, const int8_t* vectors,
                    const float* scales, size_t dimensions) {
  PortableAddDots<Dot>(list, query, unit, vectors, scales, dimensions);
}

TARGET float GatherDot(const uint32_t* columns, const float* values, size_t size, const float* dense) {
  __m256 sums = _mm256_setzero_ps();
  size_t i = 0;
  for (; i + 8 <= size; i += 8)
    sums += Load(values + i) * _mm256_i32gather_ps(dense, LoadInts(columns + i), 4);
  float dot = kScalar.gather_dot(columns + i, values + i, size - i, dense);
  for (int lane = 0; lane < 8; lane++) dot += sums[lane];
  return dot;
}

}  // namespace

const Kernels kAvx2 = {
    .name = "avx2",
    .add_f32 = Add<float>,
    .add_i16 = Add<int16_t>,
    .add_i8 = Add<int8_t>,
    .add_postings = PortableAddPostings,
    .add_runs = AddRuns,
    .quantize = Quantize,
    .bounds = FindBounds,
    .keep = Keep,
    .add_dots = AddDots,
    .gather_dot = GatherDot,
};

}  // namespace adtopic
#endif
