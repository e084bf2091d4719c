import { sumOf } from "../arrays.js";
import type { Queries } from "../sparse/queries.js";
import { topKBy } from "../sparse/top-k.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { ANALYZERS } from "../text/analyzer.js";
import { ABSENT, PairTable } from "../text/pair-table.js";
import { type TextBatch, textAt } from "../text/text-batch.js";
import type { Vectorizer } from "../text/vectorizer.js";
import { termCount } from "../text/vocabulary.js";
import type { FlagScorer } from "./flags/flags.js";
import type { ClassifierData, Scorer } from "./method.js";
import type { Settings } from "./options.js";
import type { Explanation, Predictions } from "./predictions.js";
import { MAX_CANDIDATES, RERANKED } from "./tree-softmax.js";

const MAX_TERMS = 10;
const MIN_SHARE = 0.005;
/** In a reason for a verdict. */
const MAX_WORDS = 4;
const MIN_OF_WEIGHTIEST = 0.3;
/** The name of the one row that no word stands behind. */
const ADVERTISER = "(advertiser)";

interface Parts {
  readonly data: ClassifierData;
  readonly taxonomy: Taxonomy;
  readonly vectorizer: Vectorizer;
  readonly scorer: Scorer;
  readonly flagScorer: FlagScorer | undefined;
}

/** Attributes each prediction's score to words: weight × coefficient, as a share. `queries` is scratch space. */
export function explain(
  parts: Parts,
  texts: TextBatch,
  { found, nodes, top, secondOpinions }: Predictions,
  settings: Settings,
  queries: Queries,
): (Explanation | undefined)[] {
  return Array.from(texts.ends, (_, ad) => {
    if (found[ad] === 0) return undefined;
    const candidates = secondOpinions?.[ad] ? RERANKED : MAX_CANDIDATES;
    return explainNode(parts, texts, ad, nodes[ad * top], candidates, settings, queries);
  });
}

function explainNode(
  parts: Parts,
  texts: TextBatch,
  ad: number,
  node: number,
  candidates: number,
  settings: Settings,
  queries: Queries,
): Explanation {
  const { vectorizer, scorer, taxonomy, data } = parts;
  queries.clear();
  vectorizer.append(texts, ad, queries, settings.language);
  const ownSize = queries.size;
  if (settings.alpha > 0) scorer.expander(true)?.expand(queries, settings);
  queries.endQuery();

  // A prediction that fell back on an ancestor is explained by the best-scoring class in its subtree.
  const hits = scorer.rank(queries, candidates, settings.exact, Number.POSITIVE_INFINITY);
  const columns = hits.columns.subarray(0, hits.found[0]);
  const column = columns.find((column) => taxonomy.contains(node, scorer.nodes[column])) ?? columns[0];

  const written = wordsOfRows(parts, textAt(texts, ad), new PairTable(data.vocabulary.bigrams?.rows));
  const own = new Map<string, number>();
  const expanded = new Map<string, number>();
  scorer.contributions(queries, column).forEach((amount, at) => {
    const row = queries.rows[at];
    const [sums, name] =
      at < ownSize
        ? [own, written.get(row) ?? ADVERTISER]
        : [expanded, textAt(data.vocabulary.spellings, row)];
    sums.set(name, (sums.get(name) ?? 0) + amount);
  });
  const total = sumOf([...own.values(), ...expanded.values()], (amount) => Math.max(0, amount));
  return { terms: largestShares(own, total), expanded: largestShares(expanded, total) };
}

/** The few words that did most to put an ad in a class. */
export function wordsOfClass(
  parts: Parts,
  texts: TextBatch,
  ad: number,
  node: number,
  settings: Settings,
  queries: Queries,
): string[] {
  const { terms } = explainNode(parts, texts, ad, node, RERANKED, settings, queries);
  return weightiest(terms.map(({ term, share }) => [term, share]));
}

/** The few words that did most to raise a flag. */
export function wordsOfFlag(
  parts: Parts,
  texts: TextBatch,
  ad: number,
  flag: number,
  settings: Settings,
  queries: Queries,
): string[] {
  const scorer = parts.flagScorer as FlagScorer;
  queries.clear();
  parts.vectorizer.append(texts, ad, queries, settings.language);
  scorer.features.read(parts.vectorizer.tokenizer.tokens, parts.vectorizer.tokenCount);
  const written = wordsOfRows(parts, textAt(texts, ad), scorer.features.finder.rows);
  return weightiest(scorer.contributions(flag).map(([row, amount]) => [written.get(row) ?? "", amount]));
}

/** Those with a fair share of the largest amount. A word is left out where a pair that holds it is given. */
function weightiest(amounts: [word: string, amount: number][]): string[] {
  const min = MIN_OF_WEIGHTIEST * amounts.reduce((max, [, amount]) => Math.max(max, amount), 0);
  const strong = amounts.filter(([word, amount]) => word !== "" && amount > min);
  const words = new Set(topKBy(strong, ([, amount]) => amount, 2 * MAX_WORDS).map(([word]) => word));
  const inPairs = [...words].flatMap((pair) => (pair.includes(" ") ? pair.split(" ") : []));
  return [...words].filter((word) => !inPairs.includes(word)).slice(0, MAX_WORDS);
}

/** The ad's own word behind each of its rows, so that a stem or a 4-gram is never shown. */
function wordsOfRows(
  { data: { vocabulary }, vectorizer }: Parts,
  text: string,
  bigrams: PairTable,
): Map<number, string> {
  const words = new Map<number, string>();
  let previous = { row: ABSENT, word: "" };
  const { foreign, tokenizer } = vectorizer;
  const read = foreign?.isTranslated
    ? foreign.translator.sources()
    : ANALYZERS[vocabulary.analyzer].words(text).map((word) => [word, tokenizer.tokensOf(word)] as const);
  for (const [word, rows] of read) {
    for (const row of rows) {
      if (!words.has(row)) words.set(row, word);
      if (row >= termCount(vocabulary)) continue;
      words.set(bigrams.get(previous.row, row), previous.word === word ? word : `${previous.word} ${word}`);
      previous = { row, word };
    }
  }
  return words;
}

function largestShares(amounts: Map<string, number>, total: number): Explanation["terms"] {
  const shares = [...amounts]
    .map(([term, amount]) => ({ term, share: Math.round((1e4 * amount) / total) / 1e4 }))
    .filter(({ share }) => share >= MIN_SHARE);
  return topKBy(shares, ({ share }) => share, MAX_TERMS);
}
