#include "top_k.h"

#include "index.h"

namespace adtopic {

namespace {

// Max-reduces the lanes by halves, leaving the best score in maxima[0]. Returns a lower bound on the `top`-th
// best score: the smallest maximum at the last step with `top` lanes or more, or kNoScore if top > kLanes.
template <size_t kLanes>
float ReduceLanes(float* maxima, size_t top) {
  float lowest = maxima[0];
  if (top > kLanes / 2) {
    for (size_t i = 1; i < kLanes; i++) lowest = std::min(lowest, maxima[i]);
  }
  if constexpr (kLanes > 1) {
    for (size_t i = 0; i < kLanes / 2; i++) maxima[i] = std::max(maxima[i], maxima[i + kLanes / 2]);
    const float narrower = ReduceLanes<kLanes / 2>(maxima, top);
    if (top <= kLanes / 2) return narrower;
  }
  return top <= kLanes ? lowest : kNoScore;
}

}  // namespace

TopK::Bounds TopK::Measure(const Scored& list, size_t top) const {
  std::fill_n(list.scores + list.size, kBlock, kNoScore);
  float maxima[kBlock];
  kernels_.lane_maxima(list.scores, RoundUp(list.size, kBlock), maxima);
  const float reached_by_top = ReduceLanes<kBlock>(maxima, top);
  return {maxima[0], reached_by_top};
}

std::span<const uint32_t> TopK::Collect(const Scored& list, float min_score) {
  const size_t size = RoundUp(list.size, kBlock);
  uint32_t* const places = WithRoom(places_, size);
  // The padding is -infinity, so a finite threshold keeps it out.
  return {places, kernels_.collect(list.scores, size,
                                   std::max(std::numeric_limits<float>::lowest(), min_score), places)};
}

Scored TopK::Keep(const Scored& list, float min_score) {
  const auto places = Collect(list, min_score);
  uint32_t* const columns = WithRoom(kept_columns_, places.size());
  float* const scores = WithRoom(kept_scores_, places.size());
  for (size_t i = 0; i < places.size(); i++) {
    columns[i] = list.columns[places[i]];
    scores[i] = list.scores[places[i]];
  }
  return {columns, scores, places.size()};
}

std::span<Hit> TopK::Best(const Scored& list, float min_score, size_t top) {
  const auto places = Collect(list, min_score);
  const size_t found = std::min(top, places.size());
  Hit* const hits = WithRoom(hits_, places.size());
  const auto hit_at = [&](uint32_t place) { return Hit(list.scores[place], list.columns[place]); };
  if (found > kBlock) {
    std::transform(places.begin(), places.end(), hits, hit_at);
    std::partial_sort(hits, hits + found, hits + places.size(), std::greater<>{});
    return {hits, found};
  }
  // Branchless insertion sort into the `found` best slots, as these comparisons would be mispredicted.
  std::fill_n(hits, kBlock, Hit{});
  for (const uint32_t place : places) {
    uint64_t key = hit_at(place).key_;
    for (size_t i = 0; i < found; i++) {
      const uint64_t higher = std::max(hits[i].key_, key);
      key ^= hits[i].key_ ^ higher;
      hits[i].key_ = higher;
    }
  }
  return {hits, found};
}

}  // namespace adtopic
