import { Queries } from "../sparse/queries.js";
import { ANALYZERS } from "../text/analyzer.js";
import { ABSENT, PairTable } from "../text/pair-table.js";
import { type TextBatch, textAt } from "../text/text-batch.js";
import { termCount } from "../text/vocabulary.js";
import type { Classifier, Settings } from "./classifier.js";
import { CONTENDERS } from "./decoder.js";
import type { Explanation } from "./predictions.js";

const MAX_TERMS = 10;
const MIN_SHARE = 0.005;

/** Shares an answer's score out among the words that raised it. */
export class Explainer {
  private readonly queries = new Queries();

  constructor(private readonly classifier: Classifier) {}

  explain(texts: TextBatch, ad: number, answer: number, settings: Settings): Explanation {
    const { queries } = this;
    const { vectorizer, scorer, taxonomy, data } = this.classifier;
    queries.clear();
    vectorizer.append(texts, ad, queries);
    const ownSize = queries.size;
    if (settings.alpha > 0) scorer.expander(true)?.expand(queries, settings);
    queries.endQuery();

    // An answer that fell back on a parent is explained by its best child.
    const hits = scorer.rank(queries, CONTENDERS, settings.exact, Number.POSITIVE_INFINITY);
    const columns = hits.columns.subarray(0, hits.found[0]);
    const column = columns.find((column) => taxonomy.contains(answer, scorer.nodes[column])) ?? columns[0];

    const written = this.wordsOfRows(textAt(texts, ad));
    const own = new Map<string, number>();
    const expanded = new Map<string, number>();
    scorer.contributions(queries, column).forEach((amount, at) => {
      const row = queries.rows[at];
      const [sums, name] =
        at < ownSize ? [own, written.get(row) ?? ""] : [expanded, textAt(data.vocabulary.spellings, row)];
      sums.set(name, (sums.get(name) ?? 0) + amount);
    });
    const total = [...own.values(), ...expanded.values()].reduce(
      (sum, amount) => sum + Math.max(0, amount),
      0,
    );
    return { terms: largestShares(own, total), expanded: largestShares(expanded, total) };
  }

  /** The ad's own word behind each of its rows, so that a stem or a 4-gram is never shown. */
  private wordsOfRows(text: string): Map<number, string> {
    const { vocabulary } = this.classifier.data;
    const bigrams = new PairTable(vocabulary.bigrams?.rows);
    const words = new Map<number, string>();
    let previous = { row: ABSENT, word: "" };
    for (const word of ANALYZERS[vocabulary.analyzer].words(text)) {
      for (const row of this.classifier.vectorizer.tokenizer.tokensOf(word)) {
        if (!words.has(row)) words.set(row, word);
        if (row >= termCount(vocabulary)) continue;
        words.set(bigrams.get(previous.row, row), previous.word === word ? word : `${previous.word} ${word}`);
        previous = { row, word };
      }
    }
    return words;
  }
}

function largestShares(amounts: Map<string, number>, total: number): Explanation["terms"] {
  return Array.from(amounts, ([term, amount]) => ({ term, share: Math.round((1e4 * amount) / total) / 1e4 }))
    .filter(({ share }) => share >= MIN_SHARE)
    .sort((left, right) => right.share - left.share)
    .slice(0, MAX_TERMS);
}
