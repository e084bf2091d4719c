// A libFuzzer target. It makes an index and queries from the input, sound or nearly so, and has every set of
// kernels search them. Each must refuse what the scalar set refuses, and otherwise find the same hits.
#include "searcher.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>

namespace adtopic {
namespace {

// Reads the input, then goes on with numbers seeded by it, so that a short input can make a large index.
class Dice {
 public:
  explicit Dice(std::span<const uint8_t> input) : input_(input) {
    std::seed_seq seed(input.begin(), input.end());
    random_.seed(seed);
  }

  uint32_t Below(size_t bound) { return bound == 0 ? 0 : Bits(bound <= 256 ? 1 : 4) % bound; }
  bool OneIn(size_t chances) { return Below(chances) == chances - 1; }

  uint32_t Bits(size_t bytes = 4) {
    if (input_.size() < bytes) return random_();
    uint32_t bits = 0;
    std::memcpy(&bits, input_.data(), bytes);
    input_ = input_.subspan(bytes);
    return bits;
  }

 private:
  std::span<const uint8_t> input_;
  std::mt19937 random_;
};

// Owns the arrays of one search. Each has an allocation of its own, for AddressSanitizer to guard.
class Case {
 public:
  explicit Case(Dice& dice) : dice_(dice), any_floats_(dice.OneIn(8)), spoiled_(dice.OneIn(4)) {
    const size_t rows = 1 + dice.Below(24);
    const size_t columns = dice.OneIn(3) ? kMaxNarrowColumns - 4 + dice.Below(99) : 1 + dice.Below(150);
    const bool reranked = dice.OneIn(2), transposed = dice.OneIn(3), packed = dice.OneIn(2);
    const float limits[] = {std::numeric_limits<float>::infinity(), 0, 0.5f, Float()};
    options = {1 + dice.Below(dice.OneIn(4) ? 200 : 5), dice.Below(3) * dice.Below(40), limits[dice.Below(4)],
               limits[dice.Below(4)], limits[dice.Below(4)]};
    count = dice.Below(5);
    index.matrix = MakeMatrix(rows, columns, packed);
    if (transposed) index.transposed = MakeMatrix(columns, rows, false);
    if (reranked) index.reranking = MakeReranking(rows, columns);
    const Matrix asked = MakeMatrix(count, rows, false);
    queries = {asked.offsets, asked.columns, asked.values};
  }

  // Rescoring adds in another order in each set, and a NaN's bits depend on the instruction.
  bool is_exact() const { return !any_floats_ && !(index.transposed && options.posting_budget > 0); }
  bool is_finite() const { return !any_floats_; }

  Index index;
  Queries queries;
  SearchOptions options;
  size_t count;

 private:
  bool Spoil() { return spoiled_ && dice_.OneIn(16); }

  float Float() {
    if (any_floats_ && dice_.OneIn(4)) return std::bit_cast<float>(dice_.Bits());
    return (static_cast<float>(dice_.Below(256)) - 100) / 77;
  }

  template <typename T, typename Make>
  std::span<const T> Array(size_t size, Make make) {
    if (Spoil()) size = dice_.Below(size + 3);
    const auto array = std::make_shared<std::vector<T>>(size);
    std::generate(array->begin(), array->end(), make);
    if constexpr (std::is_integral_v<T>) {
      if (size > 0 && Spoil()) (*array)[dice_.Below(size)] ^= static_cast<T>(dice_.Bits(1 + dice_.Below(4)));
    }
    arrays_.push_back(array);
    return *array;
  }

  std::span<const float> Floats(size_t size) {
    return Array<float>(size, [&] { return Float(); });
  }
  std::span<const uint32_t> Indexes(size_t size, size_t bound) {
    return Array<uint32_t>(size, [&] { return dice_.Below(bound); });
  }

  Matrix MakeMatrix(size_t rows, size_t columns, bool packed) {
    Matrix matrix;
    matrix.column_count = columns;
    matrix.packed = packed;
    const size_t dense_size = matrix.dense_width() / (packed ? 2 : 1);
    const bool is_tall = rows > 200;
    size_t end = 0, size = 0;
    matrix.offsets = Array<uint32_t>(rows + 1, [&] {
      size = end;
      end += is_tall ? dice_.Below(3) : dice_.OneIn(4) ? dense_size : dice_.Below(40);
      return size;
    });
    if (packed) {
      matrix.scale = Float() / 30000;
      matrix.cells = Array<int32_t>(size, [&] { return dice_.Bits(); });
    } else {
      matrix.columns = Indexes(size, columns);
      matrix.values = Floats(size);
    }
    return matrix;
  }

  Reranking MakeReranking(size_t rows, size_t columns) {
    const size_t dimensions = kLine * dice_.Below(columns > 200 ? 2 : 5) + Spoil();
    const size_t groups = 1 + dice_.Below(std::min<size_t>(columns, 20)), ranked = columns - groups;
    const auto vectors = [&](size_t size) {
      return Vectors{Array<int8_t>(size * dimensions, [&] { return dice_.Bits(1); }), Floats(size)};
    };
    return {dimensions, vectors(dice_.Below(rows + 1)), vectors(ranked), Floats(ranked),
            Indexes(2 * ranked, groups)};
  }

  Dice& dice_;
  const bool any_floats_, spoiled_;
  std::vector<std::shared_ptr<void>> arrays_;
};

struct Outcome {
  std::vector<uint32_t> found, columns;
  std::vector<float> scores;
  bool refused = false;
  bool operator==(const Outcome&) const = default;
};

void Expect(bool holds, const Kernels& kernels, const char* fault) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", kernels.name, fault);
  std::abort();
}

Outcome Search(Searcher& searcher, const Case& asked) {
  const size_t slots = std::max<size_t>(asked.count, 1) * asked.options.top;
  Outcome outcome{std::vector<uint32_t>(asked.count), std::vector<uint32_t>(slots),
                  std::vector<float>(slots)};
  searcher.Search(asked.queries, asked.count, asked.options,
                  {outcome.found, outcome.columns, outcome.scores});
  return outcome;
}

Outcome Search(const Kernels& kernels, const Case& asked) try {
  Searcher searcher(asked.index, kernels);
  const Outcome outcome = Search(searcher, asked), again = Search(searcher, asked);
  Expect(!asked.is_finite() || again == outcome, kernels, "a search changed the next one");
  const auto& reranking = asked.index.reranking;
  const size_t ranked = reranking ? reranking->biases.size() : asked.index.matrix.column_count;
  for (size_t query = 0; query < asked.count; query++) {
    Expect(outcome.found[query] <= asked.options.top, kernels, "too many hits");
    for (size_t hit = 0; hit < outcome.found[query]; hit++)
      Expect(outcome.columns[query * asked.options.top + hit] < ranked, kernels, "a hit is not a column");
  }
  return outcome;
} catch (const std::invalid_argument&) {
  return {{}, {}, {}, true};
}

bool AreNear(const Outcome& left, const Outcome& right) {
  const auto near = [](float a, float b) { return std::abs(a - b) <= 1e-3f + 1e-4f * std::abs(b); };
  return left.found == right.found && std::ranges::equal(left.scores, right.scores, near);
}

}  // namespace

// Returns how many hits were compared.
size_t CompareKernels(std::span<const uint8_t> input) {
  Dice dice(input);
  const Case asked(dice);
  const Outcome expected = Search(kScalar, asked);
  for (const Kernels* kernels : UsableKernels()) {
    if (kernels == &kScalar) continue;
    const Outcome outcome = Search(*kernels, asked);
    Expect(outcome.refused == expected.refused, *kernels, "only one set refused the search");
    if (!asked.is_finite()) continue;
    Expect(asked.is_exact() ? outcome == expected : AreNear(outcome, expected), *kernels, "the hits differ");
  }
  return asked.is_finite() ? std::accumulate(expected.found.begin(), expected.found.end(), size_t{0}) : 0;
}

}  // namespace adtopic

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  adtopic::CompareKernels({data, size});
  return 0;
}
