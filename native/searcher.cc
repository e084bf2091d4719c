#include "searcher.h"

namespace adtopic {

Searcher::Searcher(const Index& index, const Kernels& kernels)
    : index_(index.Checked()),
      kernels_(kernels),
      accumulator_(index.matrix, index.reranking ? index.reranking->biases.size() : index.matrix.column_count,
                   kernels),
      top_k_(kernels),
      query_by_row_(index.transposed ? index.matrix.row_count() : 0) {
  if (index.reranking) reranker_.emplace(*index.reranking, kernels);
}

void Searcher::Search(const Queries& queries, size_t count, const SearchOptions& options, const Hits& hits) {
  Require(count < queries.offsets.size() && count <= hits.found.size(), "too many queries for the buffers");
  const size_t slots = std::min(hits.columns.size(), hits.scores.size());
  Require(options.top > 0 && options.top <= slots / std::max<size_t>(count, 1),
          "too many hits for the buffers");
  const auto offsets = queries.offsets.first(count + 1);
  RequireOffsets(offsets, std::min(queries.rows.size(), queries.weights.size()));
  RequireBelow(queries.rows.first(offsets.back()), index_.matrix.row_count(),
               "a row lies outside its matrix");

  const auto query_at = [&](size_t i) {
    if (i >= count) return Query{};
    const size_t size = offsets[i + 1] - offsets[i];
    return Query{queries.rows.subspan(offsets[i], size), queries.weights.subspan(offsets[i], size)};
  };
  // Rows are read at random, so each query's are fetched while the ones before it are worked on.
  Prefetch(query_at(0));
  for (size_t i = 0; i < count; i++) {
    for (const uint32_t row : query_at(i + 2).rows) PrefetchLine(&index_.matrix.offsets[row]);
    Prefetch(query_at(i + 1));

    const std::span<const Hit> best = SearchOne(query_at(i), options);
    hits.found[i] = static_cast<uint32_t>(best.size());
    for (size_t j = 0; j < best.size(); j++) {
      hits.columns[i * options.top + j] = best[j].column();
      hits.scores[i * options.top + j] = best[j].score();
    }
  }
}

void Searcher::Prefetch(const Query& query) const {
  accumulator_.Prefetch(query);
  if (reranker_) reranker_->Prefetch(query);
}

std::span<Hit> Searcher::SearchOne(const Query& query, const SearchOptions& options) {
  if (query.rows.empty()) return {};
  Scored list = accumulator_.Accumulate(query, index_.transposed ? options.posting_budget : 0);
  if (reranker_) list = Rerank(list, query, options);
  const auto [best, reached_by_top] = top_k_.Measure(list, options.top);
  const float floor = reranker_ ? kNoScore : std::numeric_limits<float>::min();
  const auto hits = top_k_.Best(list, std::max({floor, reached_by_top, best - options.margin}), options.top);
  if (accumulator_.pruned()) Rescore(hits, query);
  return hits;
}

// Adds the bias and the groups to every sum, and the dense product to those that could still be hits.
Scored Searcher::Rerank(Scored sums, const Query& query, const SearchOptions& options) {
  if (index_.matrix.narrow()) {
    reranker_->AddAllBiases(sums, accumulator_.group_sums());
  } else if (sums.size < options.top || top_k_.Measure(sums, 1).best < options.full_scan_threshold) {
    sums = accumulator_.Widen(sums);
    reranker_->AddAllBiases(sums, accumulator_.group_sums());
  } else {
    reranker_->AddBiases(sums, accumulator_.group_sums());
  }
  const auto [best, reached_by_top] = top_k_.Measure(sums, options.top);
  const Scored shortlist = top_k_.Keep(sums, std::min(reached_by_top, best - options.rerank_margin));
  reranker_->AddProducts(shortlist, query);
  return shortlist;
}

// Replaces partial scores by whole dot products.
void Searcher::Rescore(std::span<Hit> hits, const Query& query) {
  const Matrix& transposed = *index_.transposed;
  for (size_t i = 0; i < query.rows.size(); i++) query_by_row_[query.rows[i]] += query.weights[i];
  for (Hit& hit : hits) {
    const size_t start = transposed.offsets[hit.column()],
                 size = transposed.offsets[hit.column() + 1] - start;
    const float score = kernels_.gather_dot(transposed.columns.data() + start,
                                            transposed.values.data() + start, size, query_by_row_.data());
    hit = Hit(score, hit.column());
  }
  for (const uint32_t row : query.rows) query_by_row_[row] = 0;
  std::sort(hits.begin(), hits.end(), std::greater<>{});
}

}  // namespace adtopic
