#include <array>
#include <random>

#include "kernels.h"

namespace adtopic {
namespace {

// Runs every kernel of a set on the same small whole numbers, whose sums are exact in any order.
std::vector<double> Exercise(const Kernels& kernels) {
  constexpr size_t kSize = 3 * kLine;
  std::minstd_rand random;
  std::array<float, kSize> floats, sums{};
  std::array<int16_t, kSize> shorts;
  std::array<int8_t, kSize> bytes;
  std::array<uint32_t, kSize> columns;
  for (size_t i = 0; i < kSize; i++) {
    bytes[i] = static_cast<int8_t>(static_cast<int>(random() % 255) - 127);
    shorts[i] = static_cast<int16_t>(bytes[i] * 200);
    floats[i] = static_cast<float>(random() % 100);
    columns[i] = random() % kSize;
  }

  const Weighted<float> float_rows[] = {{floats.data(), 3}, {floats.data() + 1, -1}};
  const Weighted<int16_t> short_row = {shorts.data(), -2};
  const Weighted<int8_t> byte_row = {bytes.data(), 5};
  kernels.add_f32(sums.data(), float_rows, 2, kSize - kBlock);
  kernels.add_i16(sums.data(), &short_row, 1, kSize - kBlock);
  kernels.add_i8(sums.data(), &byte_row, 1, kSize);
  std::array<int32_t, kBlock + 3> cells;
  for (size_t i = 0; i < cells.size(); i++) cells[i] = bytes[i] * 128 + static_cast<int32_t>(5 * i);
  kernels.add_postings(sums.data(), cells.data(), cells.size(), 7, 2);
  std::array<uint32_t, kSize> runs{};
  for (size_t i = 1; i < kSize; i++) runs[i] = runs[i - 1] + (i < kBlock || random() % 3 == 0);
  kernels.add_runs(sums.data(), runs.data(), floats.data(), floats.data(), kSize);
  std::vector<double> results(sums.begin(), sums.end());

  std::array<int8_t, kSize> rounded{};
  results.push_back(kernels.quantize(sums.data(), kSize, rounded.data()));
  results.insert(results.end(), rounded.begin(), rounded.end());

  for (const size_t top : {1, 5, 16}) {
    const auto [best, reached_by_top] = kernels.bounds(sums.data(), kSize, top);
    results.insert(results.end(), {best, reached_by_top});
  }

  std::array<uint32_t, kSize + kBlock> kept_columns{};
  std::array<float, kSize + kBlock> kept_scores{};
  Scored kept = {kept_columns.data(), kept_scores.data(), 0};
  kept.size = kernels.keep({columns.data(), floats.data(), kSize}, floats[0], kept);
  results.insert(results.end(), kept.columns, kept.columns + kept.size);
  for (uint32_t& column : kept_columns) column %= kSize / kLine;
  kernels.add_dots(kept, bytes.data(), 2, bytes.data(), floats.data(), kLine);
  results.insert(results.end(), kept.scores, kept.scores + kept.size);

  results.push_back(kernels.gather_dot(columns.data(), floats.data(), kSize - 3, floats.data()));
  return results;
}

std::vector<const Kernels*> SupportedKernels() {
  std::vector<const Kernels*> supported;
#if defined(ADTOPIC_X86)
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
    supported.push_back(&kAvx512);
  if (__builtin_cpu_supports("avx2")) supported.push_back(&kAvx2);
#elif defined(ADTOPIC_NEON)
  supported.push_back(&kNeon);
#endif
  supported.push_back(&kScalar);
  return supported;
}

}  // namespace

const std::vector<const Kernels*>& UsableKernels() {
  static const std::vector<const Kernels*> usable = [] {
    const std::vector<double> expected = Exercise(kScalar);
    std::vector<const Kernels*> sets = SupportedKernels();
    std::erase_if(sets, [&](const Kernels* set) { return Exercise(*set) != expected; });
    return sets;
  }();
  return usable;
}

}  // namespace adtopic
