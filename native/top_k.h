#pragma once

#include <span>

#include "scratch.h"

namespace adtopic {

// A hit as a 64-bit sort key: the score's bits, flipped to order as unsigned integers, then ~column, so that
// the smaller column wins a tie.
class Hit {
 public:
  Hit() = default;
  Hit(float score, uint32_t column) {
    const auto bits = std::bit_cast<uint32_t>(score + 0.0f);
    key_ = uint64_t{bits >> 31 ? ~bits : bits | 0x80000000} << 32 | ~column;
  }

  uint32_t column() const { return ~static_cast<uint32_t>(key_); }
  float score() const {
    const auto ordered = static_cast<uint32_t>(key_ >> 32);
    return std::bit_cast<float>(ordered >> 31 ? ordered & 0x7fffffff : ~ordered);
  }
  bool operator>(const Hit& other) const { return key_ > other.key_; }

 private:
  friend class TopK;
  uint64_t key_ = 0;
};

// Finds the high scores in a list. Its twin is lib/engine/ts/top-k.ts.
class TopK {
 public:
  explicit TopK(const Kernels& kernels) : kernels_(kernels) {}

  // Also pads the scores to a whole block with kNoScore, so it must come before Keep or Best.
  Bounds Measure(const Scored& list, size_t top) const;
  // The entries with a score of at least `min_score`.
  Scored Keep(const Scored& list, float min_score) { return KeepIn(kept_, list, min_score); }
  // The best `top` of those, in order.
  std::span<Hit> Best(const Scored& list, float min_score, size_t top);

 private:
  struct Buffers {
    Scratch<uint32_t> columns;
    Scratch<float> scores;
  };
  Scored KeepIn(Buffers& buffers, const Scored& list, float min_score) const;

  const Kernels& kernels_;
  Buffers kept_, best_;
  Scratch<Hit> hits_;
};

}  // namespace adtopic
