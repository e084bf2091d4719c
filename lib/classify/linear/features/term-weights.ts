import { Accumulator } from "../../../sparse/accumulator.js";
import { rowCount, rowLength, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { documentVectors } from "../../../text/tf-idf.js";
import type { Vocabulary } from "../../../text/vocabulary.js";
import { labelsOf } from "../../training/corpus.js";
import type { Examples } from "../examples.js";
import { idfWeighted } from "./features.js";

/** A row weighs idf^idfPower · (its supervised weight)^supervisedPower. */
export interface TermWeighting {
  readonly idfPower: number;
  readonly supervisedPower: number;
}

/** The pseudo-count of example pairs that smooths `supervisedWeights`. Refitted by bench/fit/hyperparameters.ts. */
export const PAIR_SMOOTHING = { prior: 4 };

export function weighTerms(
  { features, texts, labels }: Examples,
  { idfPower, supervisedPower }: TermWeighting,
): Vocabulary {
  const vocabulary = idfWeighted(features, idfPower);
  if (supervisedPower === 0) return vocabulary;
  const supervised = supervisedWeights(documentVectors(vocabulary, texts), transpose(labels));
  const weights = vocabulary.weights.map((weight, row) => weight * supervised[row] ** supervisedPower);
  return { ...vocabulary, weights };
}

/**
 * Supervised term weights: ln(1 + classes · P), where P is the smoothed chance that two examples with the term are
 * of one class (Simpson's index). Unlike idf, it is low for a rare but off-topic word. `members` is class × example.
 */
export function supervisedWeights(documents: SparseMatrix, members: SparseMatrix): Float64Array {
  const classes = rowCount(members);
  const frequencies = new Float64Array(documents.columnCount);
  const sharedPairs = new Float64Array(documents.columnCount);
  const counts = new Accumulator(documents.columnCount);
  const meanSize = members.columns.length / classes;
  for (let column = 0; column < classes; column++) {
    for (const example of labelsOf(members, column)) {
      for (let at = documents.offsets[example]; at < documents.offsets[example + 1]; at++)
        counts.add(documents.columns[at], 1);
    }
    // As scikit-learn's class_weight="balanced".
    const classWeight = meanSize / rowLength(members, column);
    for (const row of counts.columns.subarray(0, counts.size)) {
      frequencies[row] += counts.sums[row];
      sharedPairs[row] += classWeight * counts.sums[row] * (counts.sums[row] - 1);
    }
    counts.clear();
  }
  const { prior } = PAIR_SMOOTHING;
  return frequencies.map((frequency, row) => {
    const chance = (sharedPairs[row] + prior / Math.sqrt(classes)) / (frequency * (frequency - 1) + prior);
    return Math.log(1 + chance * classes);
  });
}
