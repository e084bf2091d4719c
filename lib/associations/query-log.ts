import { AdtopicError } from "../errors.js";
import { MatrixBuilder, type SparseMatrix } from "../sparse/csr.js";
import type { AnalyzerName } from "../text/analyzer.js";
import { Lexicon } from "../text/lexicon.js";
import type { TextBatch } from "../text/text-batch.js";

/** Bounds the cost of counting co-occurrences, which is quadratic in a query's length. */
const MAX_QUERY_TERMS = 1000;

/** Gathers search queries as sets of terms. */
export class QueryLog {
  readonly lexicon: Lexicon;
  /** How many queries there are, each counted as often as it was asked. */
  total = 0;
  /** The same, for the queries that hold each term. */
  readonly termTotals: number[] = [];
  private readonly builder = new MatrixBuilder();

  constructor(analyzer: AnalyzerName) {
    this.lexicon = new Lexicon(analyzer);
  }

  add(texts: TextBatch, counts?: Float64Array): void {
    const { tokenizer, termOfWord, wordCounts } = this.lexicon;
    const terms: number[] = [];
    for (let query = 0; query < texts.ends.length; query++) {
      const count = counts?.[query] ?? 1;
      const length = count > 0 ? tokenizer.scan(texts, query) : 0;
      while (this.termTotals.length < this.lexicon.terms.length) this.termTotals.push(0);
      let size = 0;
      for (let i = 0; i < length; i++) {
        const word = tokenizer.tokens[i];
        if (word < 0) continue;
        wordCounts[word] += count;
        const term = termOfWord[word];
        if (size > 0 && terms.lastIndexOf(term, size - 1) >= 0) continue;
        if (size === MAX_QUERY_TERMS) {
          throw new AdtopicError(
            "LIMIT_EXCEEDED",
            `a query has over ${MAX_QUERY_TERMS} words; a log has one query a line`,
          );
        }
        terms[size++] = term;
        this.termTotals[term] += count;
      }
      if (size > 0) this.total += count;
      if (size < 2) continue;
      for (let i = 0; i < size; i++) this.builder.add(terms[i], count);
      this.builder.endRow();
    }
  }

  /** A row for each query of several terms, whose values are how often it was asked. */
  queriesByTerm(): SparseMatrix {
    return this.builder.finish(this.lexicon.terms.length);
  }
}
