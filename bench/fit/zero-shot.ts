// Refits the constants of models that train on no labelled document. A sample of each training split, the small sets'
// odd rows and real ads in IAB's names serve only to fit the constants.
import { range } from "../../dist/arrays.js";
import type { BaseModel } from "../../dist/build/starter/base-model.js";
import { labelStarterCorpus } from "../../dist/build/starter/label-corpus.js";
import { PSEUDO_LABELS } from "../../dist/build/starter/pseudo-labels.js";
import { MATCHING } from "../../dist/build/starter/topic-matches.js";
import { readTopics } from "../../dist/build/starter/topics.js";
import { TRANSFER, TRANSFER_CALIBRATION } from "../../dist/build/starter/transfer-model.js";
import type { Calibration } from "../../dist/classify/decoder.js";
import { packModel } from "../../dist/classify/linear/merge-base-models.js";
import { NO_LIMITS, withSearchLimits } from "../../dist/classify/linear/search-limits.js";
import { mergeNames, NAMES, NAMES_CALIBRATION, trainOnNames } from "../../dist/classify/linear/zero-shot.js";
import { calibrateFits } from "../../dist/classify/training/calibrate.js";
import {
  type Corpus,
  corpusOf,
  corpusSize,
  joinCorpora,
  labelsOf,
} from "../../dist/classify/training/corpus.js";
import { documentVectors } from "../../dist/text/tf-idf.js";
import { refitCalibration } from "./calibration.ts";
import { type Dataset, FEW_LABEL_SETS, inTurn, loadFewLabelSet, sample } from "./data.ts";
import { maximiseLikelihood, type Task } from "./likelihood.ts";
import { type Constant, constantsOf, mean, ONE_PASS, refit, report, scoresOf, valuesOf } from "./optimise.ts";

const TUNING_DOCUMENTS = 600;
/** So that a set of a few dozen documents cannot outweigh the others' evidence. */
const MAX_WEIGHT = 1.5;
/** Few data sets have more categories than this, though many of users' taxonomies do, so they count thrice. */
const FINE = 1000;
/** Constant over a model of names, not read by it, or too rare in the data to fit. */
const UNUSED = ["logPrior", "naiveBayes", "advertiser"];

interface Untuned extends Dataset {
  readonly base: Pick<BaseModel, "features" | "fieldWeights" | "vocabulary" | "merge">;
  readonly tuning: Corpus;
}

type Builder = (dataset: Dataset) => Promise<Untuned["base"]>;

const byNames: Builder = async ({ context }) => {
  const models = await trainOnNames(corpusOf([], context.taxonomy.size), context);
  return {
    ...models,
    vocabulary: () => models.vocabulary,
    merge: (_, only) => mergeNames(models, NAMES, context, only),
  };
};

const byTransfer: Builder = async ({ context }) =>
  (await labelStarterCorpus(readTopics(), corpusOf([], context.taxonomy.size), context)).baseModel();

function loadAll(build: Builder): Promise<Untuned[]> {
  return inTurn(FEW_LABEL_SETS, async (name) => {
    const dataset = await loadFewLabelSet(name);
    return { ...dataset, base: await build(dataset), tuning: sample(dataset.training, TUNING_DOCUMENTS) };
  });
}

async function assemble({ base }: Untuned, { texts }: Corpus) {
  const vocabulary = base.vocabulary();
  const documents = documentVectors(vocabulary, texts, base.fieldWeights);
  return { vocabulary, documents, model: await base.merge(vocabulary, documents) };
}

function taskOf(set: Untuned): Task {
  const { tuning, context } = set;
  const tops = range(context.taxonomy.size).map((node) => context.taxonomy.lineage(node)[0]);
  const truths = range(corpusSize(tuning)).map((document) => labelsOf(tuning.labels, document)[0]);
  return {
    assemble: () => assemble(set, tuning),
    weights: truths.map(
      () => (context.taxonomy.size > FINE ? 3 : 1) * Math.min(MAX_WEIGHT, TUNING_DOCUMENTS / truths.length),
    ),
    // Every node is a class.
    isRight: (document, node) => [tops[node] === tops[truths[document]], node === truths[document]],
  };
}

async function fitOf(set: Untuned, corpus: Corpus) {
  const { model, vocabulary } = await assemble(set, corpus);
  return withSearchLimits(packModel(model, { ...set.base, vocabulary }), NO_LIMITS);
}

async function hFOf(set: Untuned, heldOut: Corpus): Promise<number> {
  return calibrateFits(
    [await fitOf(set, heldOut)],
    [{ training: heldOut, heldOut }],
    NAMES_CALIBRATION,
    set.context,
  ).hF;
}

async function refitStage(
  title: string,
  build: Builder,
  all: Constant[],
  calibration: Calibration,
): Promise<void> {
  const sets = await loadAll(build);
  const constants = all.filter(({ key }) => !UNUSED.includes(key));
  const heldOut = () => scoresOf("hF", sets, (set) => hFOf(set, set.heldOut));
  const [today, before] = [valuesOf(constants), await heldOut()];
  await maximiseLikelihood(sets.map(taskOf), constants, 3);
  const [refitted, after] = [valuesOf(constants), await heldOut()];
  const fitted = await inTurn(sets, async (set) => ({
    ...set,
    fit: await fitOf(set, joinCorpora([set.tuning, set.heldOut])),
  }));
  await refitCalibration(`${title}: calibration`, calibration, fitted);
  for (const [i, { owner, key }] of constants.entries()) owner[key] = today[i];
  report(title, constants, refitted, before, after);
}

export const refitNames = (): Promise<void> =>
  refitStage("Names alone", byNames, constantsOf(NAMES), NAMES_CALIBRATION);

export const refitTransfer = (): Promise<void> =>
  refitStage("Names and the starter corpus", byTransfer, constantsOf(TRANSFER), TRANSFER_CALIBRATION);

export function refitMatching(): Promise<void> {
  return refit("Matching topics with categories", constantsOf({ MATCHING, PSEUDO_LABELS }), {
    objective: async () => mean(await inTurn(await loadAll(byTransfer), (set) => hFOf(set, set.tuning))),
    heldOut: async () => scoresOf("hF", await loadAll(byTransfer), (set) => hFOf(set, set.heldOut)),
    ...ONE_PASS,
  });
}
