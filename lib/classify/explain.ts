import { sumOf } from "../arrays.js";
import type { Queries } from "../sparse/queries.js";
import { topKBy } from "../sparse/top-k.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { PairTable } from "../text/pair-table.js";
import { type TextBatch, textAt } from "../text/text-batch.js";
import type { Vectorizer } from "../text/vectorizer.js";
import type { ClassifierData, Scorer } from "./method.js";
import type { Settings } from "./options.js";
import { wordsOfRows } from "./own-words.js";
import type { Explanation, Predictions } from "./predictions.js";
import { MAX_CANDIDATES, RERANKED } from "./tree-softmax.js";

const MAX_TERMS = 10;
const MIN_SHARE = 0.005;
/** The name of the one row that no word stands behind. */
const ADVERTISER = "(advertiser)";

interface Parts {
  readonly data: ClassifierData;
  readonly taxonomy: Taxonomy;
  readonly vectorizer: Vectorizer;
  readonly scorer: Scorer;
}

/** Attributes each prediction's score to words: weight × coefficient, as a share. `queries` is scratch space. */
export function explain(
  parts: Parts,
  texts: TextBatch,
  { found, nodes, top, secondOpinions }: Predictions,
  settings: Settings,
  queries: Queries,
): (Explanation | undefined)[] {
  const { vectorizer, scorer, taxonomy, data } = parts;
  const bigrams = new PairTable(data.vocabulary.bigrams?.rows);
  return Array.from(texts.ends, (_, ad) => {
    if (found[ad] === 0) return undefined;
    queries.clear();
    vectorizer.append(texts, ad, queries, settings.language);
    const ownSize = queries.size;
    if (settings.alpha > 0) scorer.expander(true)?.expand(queries, settings);
    queries.endQuery();

    // A prediction that fell back on an ancestor is explained by the best-scoring class in its subtree.
    const candidates = secondOpinions?.[ad] ? RERANKED : MAX_CANDIDATES;
    const hits = scorer.rank(queries, candidates, settings.exact, Number.POSITIVE_INFINITY);
    const columns = hits.columns.subarray(0, hits.found[0]);
    const column =
      columns.find((column) => taxonomy.contains(nodes[ad * top], scorer.nodes[column])) ?? columns[0];

    const ownRows = Array.from(queries.rows.subarray(0, ownSize));
    const written = wordsOfRows(vectorizer, data.vocabulary, texts, ad, ownRows, bigrams);
    const own = new Map<string, number>();
    const expanded = new Map<string, number>();
    scorer.contributions(queries, column).forEach((amount, at) => {
      const row = queries.rows[at];
      const [sums, name] =
        at < ownSize ? [own, written[at] ?? ADVERTISER] : [expanded, textAt(data.vocabulary.spellings, row)];
      sums.set(name, (sums.get(name) ?? 0) + amount);
    });
    const total = sumOf([...own.values(), ...expanded.values()], (amount) => Math.max(0, amount));
    return { terms: largestShares(own, total), expanded: largestShares(expanded, total) };
  });
}

function largestShares(amounts: Map<string, number>, total: number): Explanation["terms"] {
  const shares = [...amounts]
    .map(([term, amount]) => ({ term, share: Math.round((1e4 * amount) / total) / 1e4 }))
    .filter(({ share }) => share >= MIN_SHARE);
  return topKBy(shares, ({ share }) => share, MAX_TERMS);
}
