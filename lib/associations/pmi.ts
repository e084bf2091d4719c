import { Accumulator } from "../sparse/accumulator.js";
import { MatrixBuilder, rowCount, rowLength, type SparseMatrix, transpose } from "../sparse/csr.js";
import type { Lexicon } from "../text/lexicon.js";
import type { QueryLog } from "./query-log.js";

export interface Thresholds {
  /** How many queries must hold a term. */
  readonly minF: number;
  /** How many must hold a pair. */
  readonly minCo: number;
}

/** Terms that people search for together, numbered as in the log's own lexicon. */
export interface Associations extends Thresholds {
  readonly queryCount: number;
  readonly lexicon: Lexicon;
  /** Term × associated term, each row sorted by PMI. */
  readonly matrix: SparseMatrix;
}

/** Power laws through (minF, minCo) = (10, 3) at 300,000 queries and the published (100, 10) at 8.8 million. */
export function defaultThresholds(queryCount: number): Thresholds {
  const growth = Math.log(queryCount / 300_000) / Math.log(8_800_000 / 300_000);
  return {
    minF: Math.max(2, Math.round(10 * 10 ** growth)),
    minCo: Math.max(2, Math.round(3 * (10 / 3) ** growth)),
  };
}

export function findAssociations(log: QueryLog, given: Partial<Thresholds>): Associations {
  const { lexicon, total, termTotals } = log;
  const defaults = defaultThresholds(total);
  const { minF = defaults.minF, minCo = defaults.minCo } = given;
  const queries = log.queriesByTerm();
  const queriesOfTerm = transpose(queries);
  const together = new Accumulator(queries.columnCount);
  const builder = new MatrixBuilder();
  for (let term = 0; term < queries.columnCount; term++) {
    if (termTotals[term] >= minF) {
      for (let at = queriesOfTerm.offsets[term]; at < queriesOfTerm.offsets[term + 1]; at++) {
        together.addRow(queries, queriesOfTerm.columns[at], 1);
      }
    }
    const row: { other: number; pmi: number }[] = [];
    for (let i = 0; i < together.size; i++) {
      const other = together.columns[i];
      if (other === term || termTotals[other] < minF || together.sums[other] < minCo) continue;
      const pmi = Math.log((total * together.sums[other]) / (termTotals[term] * termTotals[other]));
      if (pmi > 0) row.push({ other, pmi });
    }
    row.sort(
      (left, right) =>
        right.pmi - left.pmi || (lexicon.terms[left.other] < lexicon.terms[right.other] ? -1 : 1),
    );
    for (const { other, pmi } of row) builder.add(other, pmi);
    builder.endRow();
    together.clear();
  }
  return { queryCount: total, lexicon, matrix: builder.finish(queries.columnCount), minF, minCo };
}

/**
 * Adds the terms that have associations to a model's lexicon, spelt as in the log. Call the returned function
 * once the lexicon is complete: it gives the PMI matrix, renumbered to the lexicon's terms.
 */
export function adoptAssociations(
  { lexicon: own, matrix }: Associations,
  lexicon: Lexicon,
): () => SparseMatrix {
  const adopted = new Int32Array(rowCount(matrix));
  const spellings = own.spellings();
  for (let term = 0; term < adopted.length; term++)
    if (rowLength(matrix, term) > 0) adopted[term] = lexicon.addAsSpelling(spellings[term]);

  return () => {
    const ownTerms = new Int32Array(lexicon.terms.length).fill(-1);
    for (let term = 0; term < adopted.length; term++)
      if (rowLength(matrix, term) > 0) ownTerms[adopted[term]] = term;
    const builder = new MatrixBuilder();
    for (const term of ownTerms) {
      for (let at = matrix.offsets[term]; term >= 0 && at < matrix.offsets[term + 1]; at++) {
        builder.add(adopted[matrix.columns[at]], matrix.values[at]);
      }
      builder.endRow();
    }
    return builder.finish(ownTerms.length);
  };
}
