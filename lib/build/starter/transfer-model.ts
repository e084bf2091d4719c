// The model of any other taxonomy: that of its names, plus what the starter corpus knows of the topics like each name.
import { range } from "../../arrays.js";
import type { Calibration } from "../../classify/decoder.js";
import { columnFactors, withGroups } from "../../classify/linear/classes-and-groups.js";
import type { CorrectionSettings } from "../../classify/linear/corrections.js";
import { meanEmbeddings } from "../../classify/linear/features/embeddings.js";
import { DEFAULT_FIELD_WEIGHTS } from "../../classify/linear/features/field-weights.js";
import { asPart, scaleColumns, sumOfParts } from "../../classify/linear/linear-parts.js";
import { NO_LIMITS } from "../../classify/linear/search-limits.js";
import { mergeNames, type NameWeights, trainOnNames } from "../../classify/linear/zero-shot.js";
import { corpusOf, labelMatrix } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { multiply } from "../../sparse/accumulator.js";
import { transpose } from "../../sparse/csr.js";
import { addVector, dotVector } from "../../sparse/int8-vectors.js";
import { type BaseModel, pruneByMagnitude } from "./base-model.js";
import { type QueryWeighting, queryWeigher } from "./query-weights.js";
import type { TopicMatches } from "./topic-matches.js";
import { bayesOfMixtures, type TopicSums } from "./topic-sums.js";

/** Refitted by bench/fit/zero-shot.ts, as is the calibration. */
export const TRANSFER = {
  names: {
    stacking: {
      svm: 3.67,
      smallGroupSvm: 0.59,
      largeGroupSvm: 0.95,
      centroid: 3.4,
      naiveBayes: 0,
      subtreeEmbedding: 4.98,
      parentEmbedding: -1.79,
      logPrior: 0,
      svmBias: -2.17,
      svmEmbedding: 0.27,
    },
    inner: -1.04,
  } satisfies NameWeights,
  topics: {
    /** Naive Bayes and the mean embedding of the topics nearest to a category. */
    nearestBayes: 0.21,
    nearestEmbedding: 2.58,
    /** Naive Bayes of the topics assigned to a category, and to its groups. */
    assignedBayes: 0.11,
    smallGroupBayes: 0.14,
    largeGroupBayes: 0.09,
    /** The mean cosine of its path with all topics. A hub, which is near to everything, would win too often. */
    hubness: -7.09,
    /** The above are divided by (1 + categories / topics) to this power: topics cannot tell finer categories apart. */
    fineness: 0.77,
  },
  queryWeighting: {
    idf: 3.07,
    phrases: 0.22,
    inNames: -0.27,
    talk: 0,
    concentration: 0.28,
    everyday: 0.07,
    vectorLength: 0.23,
    noVector: 0.33,
    unseen: -0.02,
    brand: -0.03,
    bigram: -0.05,
    advertiser: 0.4,
    gram: -0.06,
  } satisfies QueryWeighting,
};

export const TRANSFER_CALIBRATION: Calibration = {
  inverseTemperature: 0.99,
  threshold: 0.28,
  confidence: [0.65, 0.04, -0.65],
};

/** Refitted by bench/fit/corrections.ts. */
export const TRANSFER_CORRECTIONS: CorrectionSettings = {
  sparseCost: 12,
  denseCost: 12,
  groupShare: 0.5,
  offsetShare: 0.5,
  prior: 0.7,
  overshoot: 0,
};

export async function transferModel(
  starter: TopicSums,
  { nearest, assigned, paths }: TopicMatches,
  context: TrainingContext,
): Promise<BaseModel> {
  const { features, embeddings, topics } = starter;
  const { size } = context.taxonomy;
  // With no documents every node is a class, so classes are numbered as nodes are.
  const names = await trainOnNames(corpusOf([], size), context, features);
  const { columns } = names;
  const members = transpose(
    withGroups(
      labelMatrix(
        range(size).map((node) => [node]),
        size,
      ),
      columns,
    ),
  );
  const nearestBayes = bayesOfMixtures(nearest, starter);
  const assignedBayes = bayesOfMixtures(multiply(members, assigned), starter);
  const nearestEmbeddings = meanEmbeddings(nearest, embeddings, features.dimensions);
  const mean = new Float32Array(features.dimensions);
  for (const topic of topics.keys()) addVector(mean, embeddings, topic, 1 / topics.length);
  const hubness = range(size).map((node) => dotVector(mean, paths, node));
  const weigh = queryWeigher(starter);
  return {
    features,
    columns,
    fieldWeights: DEFAULT_FIELD_WEIGHTS,
    calibration: TRANSFER_CALIBRATION,
    searchLimits: NO_LIMITS,
    corrections: TRANSFER_CORRECTIONS,
    vocabulary: () => weigh(TRANSFER.queryWeighting),
    async merge(vocabulary, only) {
      const weights = TRANSFER.topics;
      const share = (1 + size / topics.length) ** -weights.fineness;
      const factors = columnFactors(columns, [
        weights.assignedBayes,
        weights.smallGroupBayes,
        weights.largeGroupBayes,
      ]);
      const parts = [
        asPart(await mergeNames(names, TRANSFER.names, context, only)),
        { rows: nearestBayes, weight: share * weights.nearestBayes },
        { rows: scaleColumns(assignedBayes, factors), weight: share },
        { vectors: nearestEmbeddings, weight: share * weights.nearestEmbedding },
        { biases: hubness, weight: share * weights.hubness },
      ];
      return sumOfParts(parts, columns, features, pruneByMagnitude(vocabulary, columns), only);
    },
  };
}
