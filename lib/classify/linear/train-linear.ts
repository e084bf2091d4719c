import { NO_EXPANSION } from "../../associations/expansion.js";
import { optionsOf } from "../../engine/choose.js";
import { rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { documentVectors } from "../../text/tf-idf.js";
import type { Calibration } from "../decoder.js";
import type { Fit } from "../method.js";
import { calibrate, type Outcome, withTrials } from "../training/calibrate.js";
import type { Choice } from "../training/conditional-logit.js";
import { type Corpus, corpusSize } from "../training/corpus.js";
import { heldOutCount } from "../training/splits.js";
import type { Split, Trainer, TrainingContext, Tuned } from "../training/trainer.js";
import { assemble } from "./assemble.js";
import { type Experts, type Recipe, topUpExperts, trainExperts } from "./base-models/base-models.js";
import { nearestColumns } from "./base-models/hard-negatives.js";
import { type Examples, prepareExamples } from "./examples.js";
import { chooseFieldWeights } from "./features/field-weights.js";
import type { LinearWeights, SearchLimits } from "./scorer.js";
import { chooseShortlist, withShortlist } from "./search-limits.js";
import { type Blend, fitBlend, gatherOpinions, PRIOR_BLEND } from "./stacking.js";
import { fitNames, NAMES_CALIBRATION } from "./zero-shot.js";

/** Noisy web text wants its telling words stressed and a soft margin; clean, terse text wants the opposite. */
const STYLES = [
  { idfPower: 0.3, focusPower: 1, cost: 0.6 },
  { idfPower: 0.5, focusPower: 0, cost: 2 },
];
const MIDDLE_STYLE = { idfPower: 0.55, focusPower: 0.3, cost: 1 };
/** Both styles are trained if that is quick, and the held-out documents are enough to tell them apart. */
const MAX_BYTES_TO_COMPARE = 5_000_000;
const MIN_TO_COMPARE = 500;

/** Where under this share of the documents was held out, training the SVMs again would double the time for nothing. */
const MAX_TOPPED_UP = 0.01;

const CANDIDATES = 24;
const PRIOR_CALIBRATION: Calibration = { inverseTemperature: 1, threshold: 0.35, confidence: [0.8, 0, -0.3] };

/** What tuning decides. */
interface Plan {
  readonly recipe: Recipe;
  readonly blend: Blend;
  readonly searchLimits: SearchLimits;
}

interface Attempt extends Omit<Plan, "searchLimits">, Outcome {
  readonly experts: Experts[];
  readonly fits: Fit<LinearWeights>[];
}

/** Chooses, in this order: the emphasis, the style, the blend of the experts, and the shortlist. */
export const trainAuto: Trainer = async (splits, context) => {
  if (splits.length === 0) {
    const refit: Tuned["refit"] = (corpus) => fitNames(corpus, context);
    return { fits: [], refit, calibration: NAMES_CALIBRATION };
  }

  const examples = splits.map(({ training }) => prepareExamples(training, context));
  const fieldWeights =
    context.fieldWeights ?? (await chooseFieldWeights(examples[0], splits[0].heldOut, context));
  const attempts: Attempt[] = [];
  for (const style of stylesFor(splits))
    attempts.push(await attempt({ fieldWeights, ...style }, examples, splits, context));
  const { recipe, blend, experts, fits, calibration } = attempts.reduce((best, other) =>
    other.hF > best.hF ? other : best,
  );

  const searchLimits = chooseShortlist(fits, splits, calibration, context);
  return {
    fits: fits.map((fit) => withShortlist(fit, searchLimits)),
    refit: refitter({ recipe, blend, searchLimits }, splits[0], experts[0], context),
    calibration: PRIOR_CALIBRATION,
  };
};

function refitter(
  { recipe, blend, searchLimits }: Plan,
  split: Split,
  trial: Experts,
  context: TrainingContext,
): Tuned["refit"] {
  const { isWhole } = split;
  const isNearlyWhole = corpusSize(split.heldOut) < MAX_TOPPED_UP * corpusSize(split.training);
  // Not captured otherwise, so that the trial's memory is free for the real training.
  const kept = isWhole || isNearlyWhole ? trial : undefined;
  const expertsOf = (corpus: Corpus): Experts | Promise<Experts> => {
    if (!kept) return trainExperts(prepareExamples(corpus, context), recipe, context);
    return isWhole ? kept : topUpExperts(kept, corpus, context);
  };
  return async (corpus) =>
    withShortlist(await assemble(await expertsOf(corpus), blend, context), searchLimits);
}

function stylesFor(splits: readonly Split[]): typeof STYLES {
  const bytes = splits.reduce((sum, { training }) => sum + training.texts.bytes.length, 0);
  return bytes <= MAX_BYTES_TO_COMPARE && heldOutCount(splits) >= MIN_TO_COMPARE ? STYLES : [MIDDLE_STYLE];
}

async function attempt(
  recipe: Recipe,
  examples: readonly Examples[],
  splits: readonly Split[],
  context: TrainingContext,
): Promise<Attempt> {
  const experts: Experts[] = [];
  const heldOut: SparseMatrix[] = [];
  const choices: Choice[][] = [];
  for (const [i, split] of splits.entries()) {
    experts.push(await trainExperts(examples[i], recipe, context));
    const documents = documentVectors(experts[i].vocabulary, split.heldOut.texts, recipe.fieldWeights);
    const { index } = (await assemble(experts[i], PRIOR_BLEND, context, documents)).weights;
    context.onProgress("blending");
    const candidates = nearestColumns({
      engine: optionsOf(context.engine),
      index,
      documents,
      top: CANDIDATES,
      from: 0,
      to: rowCount(documents),
    });
    choices.push(gatherOpinions(experts[i], context.taxonomy, documents, split.heldOut.labels, candidates));
    heldOut.push(documents);
  }

  const blend = fitBlend(choices.flat());
  const fits: Fit<LinearWeights>[] = [];
  for (const [i, documents] of heldOut.entries())
    fits.push(await assemble(experts[i], blend, context, documents));
  const outcome = withTrials(fits, splits, PRIOR_CALIBRATION, context, (trials) =>
    calibrate(trials, NO_EXPANSION, PRIOR_CALIBRATION),
  );
  return { recipe, blend, experts, fits, ...outcome };
}
