import { rowCount, type SparseMatrix } from "../sparse/csr.js";
import type { Queries } from "../sparse/queries.js";

export interface ExpansionSettings {
  /** The weight of the associated terms against the ad's own, from 0 to 1. See `Expander`. */
  readonly alpha: number;
  /** A term is expanded if its weight is at least this share of the ad's largest. */
  readonly minWeight: number;
  /** How many of a term's associations are used. */
  readonly topN: number;
}

export const NO_EXPANSION: ExpansionSettings = { alpha: 0, minWeight: 0.2, topN: 100 };

export interface Expander {
  /** Turns the unfinished query, an ad's unit vector, into (1 − α) · ad + α · expanded ad. The added rows follow its own. */
  expand(queries: Queries, settings: ExpansionSettings): void;
}

/** The weight that a term of the unfinished query needs to be expanded. */
function minExpandedWeight({ weights, start, size }: Queries, minWeight: number): number {
  let largest = 0;
  for (let at = start; at < size; at++) if (weights[at] > largest) largest = weights[at];
  // Weights are single-precision, and a term right on the limit must not be lost to rounding.
  return Math.max(Number.MIN_VALUE, minWeight * largest * (1 - 1e-6));
}

/** A sentinel count for the ad's own terms: it never climbs to 0, so they are never appended as new terms. */
const OWN_TERM = -(2 ** 30);

/**
 * The published expansion: an associated term b weighs the mean, over the ad's terms a that list it, of the "offer"
 * w(a) · PMI(a,b) / (a's largest PMI). The added terms are then scaled to unit length.
 */
export class MeanExpander implements Expander {
  /** For each term, the sum of its offers and their number, side by side. All zero between ads. */
  private readonly offers: Float32Array;

  constructor(private readonly associations: SparseMatrix) {
    this.offers = new Float32Array(2 * rowCount(associations));
  }

  expand(queries: Queries, { alpha, minWeight, topN }: ExpansionSettings): void {
    const { offers } = this;
    const { offsets, columns, values } = this.associations;
    const { start, size: ownEnd } = queries;
    const threshold = minExpandedWeight(queries, minWeight);
    for (let at = start; at < ownEnd; at++) offers[2 * queries.rows[at] + 1] = OWN_TERM;

    for (let source = start; source < ownEnd; source++) {
      if (queries.weights[source] < threshold) continue;
      const first = offsets[queries.rows[source]];
      const end = Math.min(offsets[queries.rows[source] + 1], first + topN);
      if (first === end) continue;
      queries.reserve(end - first);
      const { rows } = queries;
      const share = queries.weights[source] / values[first];
      let { size } = queries;
      for (let at = first; at < end; at++) {
        const term = columns[at];
        rows[size] = term;
        size += +(offers[2 * term + 1]++ === 0);
        offers[2 * term] += share * values[at];
      }
      queries.size = size;
    }

    const { rows, weights, size } = queries;
    let square = 0;
    for (let at = ownEnd; at < size; at++) {
      weights[at] = offers[2 * rows[at]] / offers[2 * rows[at] + 1];
      square += weights[at] * weights[at];
    }
    const scale = alpha / Math.sqrt(square);
    for (let at = start; at < size; at++) {
      weights[at] *= at < ownEnd ? 1 - alpha : scale;
      offers[2 * rows[at]] = 0;
      offers[2 * rows[at] + 1] = 0;
    }
  }
}

/** Rows that already hold what `LinearExpander` would add for a term, at one value of `topN`. */
export interface ExpansionRows {
  readonly topN: number;
  /** Each term's precomputed row, or 0 if it has no associations. */
  readonly rows: Uint32Array;
}

/** Calls `visit` with each of a term's `topN` strongest associations and its share, PMI / Σ PMI over those. */
export function forEachShare(
  { offsets, columns, values }: SparseMatrix,
  term: number,
  topN: number,
  visit: (other: number, share: number) => void,
): void {
  const end = Math.min(offsets[term + 1], offsets[term] + topN);
  let total = 0;
  for (let at = offsets[term]; at < end; at++) total += values[at];
  for (let at = offsets[term]; at < end; at++) visit(columns[at], values[at] / total);
}

/**
 * Each term a adds w(a) · PMI(a,b) / Σ PMI(a,·) to each associated b. That is linear, so a model can hold the result
 * in one precomputed row for the term, and an ad then reads one row where it would read a hundred.
 */
export class LinearExpander implements Expander {
  constructor(
    private readonly associations: SparseMatrix,
    private readonly expansionRows?: ExpansionRows,
  ) {}

  expand(queries: Queries, { alpha, minWeight, topN }: ExpansionSettings): void {
    const { start, size } = queries;
    const threshold = minExpandedWeight(queries, minWeight);
    const terms = rowCount(this.associations);
    // Scaled so that the larger of α and 1 − α is 1: the scores are logits, and confidence depends on their scale.
    const scale = 1 / Math.max(alpha, 1 - alpha);
    const expansionRows = this.expansionRows?.topN === topN ? this.expansionRows.rows : undefined;
    for (let at = start; at < size; at++) {
      const term = queries.rows[at];
      const weight = queries.weights[at];
      queries.weights[at] *= scale * (1 - alpha);
      if (weight < threshold || term >= terms) continue;
      if (!expansionRows) this.addShares(queries, term, topN, scale * alpha * weight);
      else if (expansionRows[term] > 0) queries.add(expansionRows[term], scale * alpha * weight);
    }
  }

  private addShares(queries: Queries, term: number, topN: number, weight: number): void {
    forEachShare(this.associations, term, topN, (other, share) => queries.add(other, weight * share));
  }
}
