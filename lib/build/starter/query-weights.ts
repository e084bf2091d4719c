// How much each word of an ad counts. With idf alone, the talk around a product outvotes the one word that names it.
import { sharedArray } from "../../arrays.js";
import type { Features } from "../../classify/linear/features/features.js";
import { lengthOf } from "../../sparse/int8-vectors.js";
import type { Vocabulary } from "../../text/vocabulary.js";

/** What the starter corpus tells of each row. */
export interface RowStatistics {
  readonly features: Features;
  /** How many phrases and ads hold it, how many phrases, and how many brands' names. */
  readonly lineCounts: Uint32Array;
  readonly phraseCounts: Uint32Array;
  readonly brandCounts: Uint32Array;
  /** How many of the taxonomy's paths hold it. */
  readonly nameCounts: Uint32Array;
  /** The rows of starter/talk.txt. */
  readonly talk: ReadonlySet<number>;
  /** Its supervised weight over the top-level topics: high if it keeps to one. */
  readonly concentrations: Float64Array;
}

/** ln(a row's weight) is a weighted sum of these. */
const PREDICTORS = {
  idf: ({ features }, row) => Math.log(features.vocabulary.weights[row]),
  phrases: ({ phraseCounts }, row) => Math.log1p(phraseCounts[row]),
  inNames: ({ nameCounts }, row) => +(nameCounts[row] > 0),
  talk: ({ talk }, row) => +talk.has(row),
  concentration: ({ concentrations }, row) => Math.log(concentrations[row]),
  everyday: ({ features }, row) => Math.log1p(100 * (features.backgroundShares[row] ?? 0)),
  vectorLength: ({ features }, row) => Math.log(lengthOf(features.rowVectors, row) || 1),
  noVector: ({ features, lineCounts, brandCounts }, row) =>
    +(
      row < features.advertiserStart &&
      !features.rowVectors.scales[row] &&
      lineCounts[row] + brandCounts[row] > 0
    ),
  unseen: ({ lineCounts, brandCounts }, row) => +(lineCounts[row] + brandCounts[row] === 0),
  brand: ({ brandCounts }, row) => +(brandCounts[row] > 0),
  bigram: ({ features }, row) => +(row >= features.bigramStart && row < features.gramStart),
  advertiser: ({ features }, row) => +(row >= features.advertiserStart && row < features.bigramStart),
  gram: ({ features }, row) => +(row >= features.gramStart),
} satisfies Record<string, (statistics: RowStatistics, row: number) => number>;

export type QueryWeighting = Record<keyof typeof PREDICTORS, number>;

/** A function that gives the vocabulary under a weighting. The rows that the corpus holds have a geometric mean of 1. */
export function queryWeigher(statistics: RowStatistics): (weighting: QueryWeighting) => Vocabulary {
  const { vocabulary } = statistics.features;
  const seen = [...statistics.lineCounts.keys()].filter((row) => statistics.lineCounts[row] > 0);
  const predictors = Object.entries(PREDICTORS).map(([name, predictor]) => {
    const values = vocabulary.weights.map((_, row) => predictor(statistics, row));
    const mean = seen.reduce((sum, row) => sum + values[row], 0) / seen.length;
    return { name: name as keyof QueryWeighting, values, mean };
  });
  return (weighting) => {
    const weights = sharedArray(Float32Array, vocabulary.weights.length);
    for (const { name, values, mean } of predictors)
      for (let row = 0; row < weights.length; row++) weights[row] += weighting[name] * (values[row] - mean);
    for (let row = 0; row < weights.length; row++) weights[row] = Math.exp(weights[row]);
    return { ...vocabulary, weights };
  };
}
