#include "top_k.h"

#include "index.h"

namespace adtopic {

Bounds TopK::Measure(const Scored& list, size_t top) const {
  std::fill_n(list.scores + list.size, kBlock, kNoScore);
  const Bounds bounds = kernels_.bounds(list.scores, RoundUp(list.size, kBlock), std::min(top, kBlock));
  return {bounds.best, top <= kBlock ? bounds.reached_by_top : kNoScore};
}

Scored TopK::KeepIn(Buffers& buffers, const Scored& list, float min_score) const {
  const size_t size = RoundUp(list.size, kBlock);
  Scored kept = {WithRoom(buffers.columns, size), WithRoom(buffers.scores, size), 0};
  // The padding is -infinity, so a finite threshold keeps it out.
  const float threshold = std::max(std::numeric_limits<float>::lowest(), min_score);
  kept.size = kernels_.keep({list.columns, list.scores, size}, threshold, kept);
  std::fill_n(kept.columns + kept.size, kBlock, 0);
  return kept;
}

std::span<Hit> TopK::Best(const Scored& list, float min_score, size_t top) {
  const auto [columns, scores, size] = KeepIn(best_, list, min_score);
  const size_t found = std::min(top, size);
  Hit* const hits = WithRoom(hits_, size);
  if (found > kBlock) {
    for (size_t i = 0; i < size; i++) hits[i] = Hit(scores[i], columns[i]);
    std::partial_sort(hits, hits + found, hits + size, std::greater<>{});
    return {hits, found};
  }
  // Branchless insertion sort into the `found` best slots, as these comparisons would be mispredicted.
  std::fill_n(hits, kBlock, Hit{});
  for (size_t at = 0; at < size; at++) {
    uint64_t key = Hit(scores[at], columns[at]).key_;
    for (size_t i = 0; i < found; i++) {
      const uint64_t higher = std::max(hits[i].key_, key);
      key ^= hits[i].key_ ^ higher;
      hits[i].key_ = higher;
    }
  }
  return {hits, found};
}

}  // namespace adtopic
