// What stands in for tuning where no labelled documents can be held out. The constants were fitted on web
// sites, shop offers, business activities and ads, all at once.
import { concatTexts } from "../../text/text-batch.js";
import type { Calibration } from "../decoder.js";
import type { Fit } from "../method.js";
import type { Corpus } from "../training/corpus.js";
import type { TrainingContext } from "../training/trainer.js";
import { foldScores, packScores, type Scores } from "./assemble.js";
import { type Experts, trainExperts } from "./base-models/base-models.js";
import { prepareExamples } from "./examples.js";
import { findFeatures } from "./features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "./features/field-weights.js";
import type { Pruning } from "./merge-rows.js";
import { mix } from "./mixture.js";
import type { LinearWeights } from "./scorer.js";
import { EVERY_CATEGORY, withShortlist } from "./search-limits.js";
import type { Blend } from "./stacking.js";

interface Scoring {
  readonly blend: Blend;
  readonly bias: number;
  readonly pruning?: Pruning;
}

const BY_NAMES: Scoring = {
  blend: {
    svm: 4.7,
    smallGroup: 0.95,
    largeGroup: 1.35,
    centroid: 4,
    likelihood: 0,
    mean: 1.2,
    branch: 2.6,
    parent: 2.5,
    size: 0,
    svmBias: -2.7,
    svmDense: -4,
  },
  bias: 0,
  // A word such as "manufacturing" speaks for hundreds of names at once.
  pruning: { categories: { least: 0.15, most: 1024 }, groups: { least: 0.05, most: 256 } },
};
const BY_LENT: Scoring = {
  blend: {
    svm: 1.6,
    smallGroup: 0.65,
    largeGroup: 0.75,
    centroid: 8.3,
    likelihood: 0,
    mean: 0.2,
    branch: 1.4,
    parent: 2.9,
    size: -0.2,
    svmBias: -3.3,
    svmDense: -0.6,
  },
  // Sets these scores against those of the names. Higher suits ads, and lower suits other kinds of text.
  bias: -4,
};
/** Most labels are leaves. */
const INNER_BIAS = -2.3;

export const NAMES_CALIBRATION: Calibration = {
  inverseTemperature: 1,
  threshold: 0.47,
  confidence: [0.48, 0.09, -0.65],
};
export const LENT_CALIBRATION: Calibration = {
  inverseTemperature: 1,
  threshold: 0.47,
  confidence: [0.47, 0.1, -0.84],
};

const RECIPE = { fieldWeights: DEFAULT_FIELD_WEIGHTS, idfPower: 1, focusPower: 0, cost: 1 };
/** Names cannot tell which words are common, so idf also counts this many documents of everyday language. */
const EVERYDAY_DOCUMENTS = 10_000;

/** A model of the categories' names, and of the document or two that there may be. */
export async function fitNames(corpus: Corpus, context: TrainingContext): Promise<Fit<LinearWeights>> {
  const examples = prepareExamples(corpus, context, (texts) =>
    findFeatures(texts, context, EVERYDAY_DOCUMENTS),
  );
  const experts = await trainExperts(examples, RECIPE, context);
  return withShortlist(packScores(await scoresOf(experts, BY_NAMES, context), experts), EVERY_CATEGORY);
}

/**
 * A mixture of a model of the names and the user's `own` few documents, and one of documents whose labels
 * were guessed. Trained as one, the guesses would drown the names, and text unlike the documents would fare
 * worse than with names alone.
 */
export async function fitLent(
  own: Corpus,
  lent: Corpus,
  context: TrainingContext,
): Promise<Fit<LinearWeights>> {
  const names = prepareExamples(own, context, (texts) =>
    findFeatures(concatTexts([lent.texts, texts]), context, EVERYDAY_DOCUMENTS),
  );
  const byNames = await trainExperts(names, RECIPE, context);
  const byLent = await trainExperts(
    prepareExamples(lent, context, () => names.features),
    RECIPE,
    context,
  );
  const mixture = mix(await scoresOf(byNames, BY_NAMES, context), await scoresOf(byLent, BY_LENT, context));
  return withShortlist(packScores(mixture, byNames), EVERY_CATEGORY);
}

async function scoresOf(
  experts: Experts,
  { blend, bias, pruning }: Scoring,
  context: TrainingContext,
): Promise<Scores> {
  const scores = await foldScores(experts, blend, context, { pruning });
  scores.nodes.forEach((node, column) => {
    scores.reranking.biases[column] += bias + (context.taxonomy.childCounts[node] > 0 ? INNER_BIAS : 0);
  });
  return scores;
}
