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
import { linesOfTopics, splitLists } from "./corpus-lines.js";
import { pseudoLabel } from "./pseudo-labels.js";
import { type QueryWeighting, queryWeigher } from "./query-weights.js";
import type { TopicMatches } from "./topic-matches.js";
import { bayesOfMixtures, type TopicSums } from "./topic-sums.js";

/** Refitted by bench/fit/zero-shot.ts, as is the calibration. */
export const TRANSFER = {
  names: {
    stacking: {
      svm: 3.62,
      smallGroupSvm: 0.44,
      largeGroupSvm: 1.44,
      centroid: 2.96,
      naiveBayes: 0,
      subtreeEmbedding: 5.01,
      parentEmbedding: -1.97,
      logPrior: 0,
      svmBias: -6.57,
      svmEmbedding: 0.35,
    },
    inner: -1.01,
  } satisfies NameWeights,
  topics: {
    /** Naive Bayes and the mean embedding of the topics nearest to a category. */
    nearestBayes: 0.2,
    nearestEmbedding: 1.93,
    /** Naive Bayes of the topics assigned to a category, and to its groups. */
    assignedBayes: 0.07,
    smallGroupBayes: 0.16,
    largeGroupBayes: 0.05,
    /** The mean cosine of its path with all topics. A hub, which is near to everything, would win too often. */
    hubness: -6.23,
    /** The above are divided by (1 + categories / topics) to this power: topics cannot tell finer categories apart. */
    fineness: 0.34,
  },
  /** Naive Bayes of the phrases that have a category as their pseudo-label, over (1 + topics / categories) to a power. */
  phrases: { bayes: 0.18, coarseness: 3.49 },
  queryWeighting: {
    idf: 3.98,
    phrases: 0.29,
    inNames: -0.18,
    talk: -0.23,
    concentration: 0.18,
    everyday: 0.17,
    vectorLength: 0.02,
    noVector: 1.94,
    unseen: 0.08,
    brand: -1.44,
    bigram: -0.23,
    advertiser: 0.4,
    gram: 0.02,
  } satisfies QueryWeighting,
};

export const TRANSFER_CALIBRATION: Calibration = {
  inverseTemperature: 0.97,
  threshold: 0.29,
  confidence: [0.65, 0.05, -0.82],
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
  matches: TopicMatches,
  context: TrainingContext,
): Promise<BaseModel> {
  const { features, embeddings, topics } = starter;
  const { nearest, assigned, paths } = matches;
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
  const phrases = pseudoLabel(splitLists(linesOfTopics(topics)), starter, matches);
  const ofNodes = transpose(
    labelMatrix(
      phrases.lines.map(({ node }) => [node]),
      size,
    ),
  );
  const phraseBayes = bayesOfMixtures(ofNodes, { ...starter, sums: phrases.documents });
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
      const rest = (1 + topics.length / size) ** -TRANSFER.phrases.coarseness;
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
        { rows: phraseBayes, weight: rest * TRANSFER.phrases.bayes },
        { biases: hubness, weight: share * weights.hubness },
      ];
      return sumOfParts(parts, columns, features, pruneByMagnitude(vocabulary, columns), only);
    },
  };
}
