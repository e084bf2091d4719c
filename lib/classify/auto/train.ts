import { NO_EXPANSION } from "../../associations/expansion.js";
import { optionsOf } from "../../engine/choose.js";
import { rowCount } from "../../engine/matrix.js";
import { calibrate } from "../calibrate.js";
import { Classifier } from "../classifier.js";
import { type Corpus, corpusSize } from "../corpus.js";
import type { Calibration } from "../decoder.js";
import type { Choice } from "../logit.js";
import type { Fit, Split, Trainer, TrainingContext } from "../method.js";
import { assemble } from "./assemble.js";
import { type Blend, fitBlend, gatherOpinions, PRIOR_BLEND } from "./blend.js";
import { chooseEmphasis, DEFAULT_EMPHASIS } from "./emphasis.js";
import { type Examples, prepareExamples } from "./examples.js";
import { type Experts, type Recipe, trainExperts } from "./experts.js";
import { nearestColumns } from "./rivals.js";
import type { AutoWeights, Shortlist } from "./scorer.js";
import { BROAD_SHORTLIST, chooseShortlist, EVERY_CATEGORY } from "./shortlist.js";

/** Noisy web text wants rare words stressed and a soft margin; clean, terse text wants the opposite. */
const STYLES = [
  { idfPower: 1, cost: 0.6 },
  { idfPower: 0.5, cost: 2 },
];
const MIDDLE_STYLE = { idfPower: 0.65, cost: 1 };
/** Both styles are trained if that is quick, and the held-out documents are enough to tell them apart. */
const MOST_BYTES_TO_COMPARE = 5_000_000;
const FEWEST_TO_COMPARE = 500;

const CANDIDATES = 24;
const PRIOR_CALIBRATION: Calibration = { sharpness: 1, threshold: 0.35, confidence: [0.8, 0, -0.3] };

interface Attempt {
  readonly recipe: Recipe;
  readonly blend: Blend;
  readonly fits: Fit<AutoWeights>[];
  readonly calibration: Calibration;
  readonly hF: number;
}

/** Chooses, in this order: the emphasis, the style, the blend of the experts, and the shortlist. */
export const trainAuto: Trainer = async (splits, context) => {
  const refitWith = (recipe: Recipe, blend: Blend, shortlist: Shortlist) => async (corpus: Corpus) => {
    context.onProgress("finding features");
    return assemble(
      await trainExperts(prepareExamples(corpus, context), recipe, context),
      blend,
      shortlist,
      context,
    );
  };
  if (splits.length === 0) {
    return {
      fits: [],
      refit: refitWith({ emphasis: DEFAULT_EMPHASIS, ...MIDDLE_STYLE }, PRIOR_BLEND, EVERY_CATEGORY),
      calibration: PRIOR_CALIBRATION,
    };
  }

  context.onProgress("finding features");
  const examples = splits.map(({ training }) => prepareExamples(training, context));
  context.onProgress("weighing fields");
  const emphasis = await chooseEmphasis(examples[0], splits[0].heldOut, context);
  const attempts: Attempt[] = [];
  for (const style of stylesFor(splits))
    attempts.push(await attempt({ emphasis, ...style }, examples, splits, context));
  const { recipe, blend, fits, calibration } = attempts.reduce((best, other) =>
    other.hF > best.hF ? other : best,
  );
  if (process.env.DEBUG)
    console.error(
      JSON.stringify(
        attempts.map(({ fits, ...rest }) => rest),
        (_, v) => (typeof v === "number" ? +v.toFixed(4) : v),
      ),
    );

  const shortlist = chooseShortlist(fits[0], splits[0].heldOut.texts, calibration, context);
  return {
    fits: fits.map((fit) => ({ ...fit, weights: { ...fit.weights, shortlist } })),
    refit: refitWith(recipe, blend, shortlist),
    calibration: PRIOR_CALIBRATION,
  };
};

function stylesFor(splits: readonly Split[]): typeof STYLES {
  const bytes = splits.reduce((sum, { training }) => sum + training.texts.bytes.length, 0);
  const heldOut = splits.reduce((sum, split) => sum + corpusSize(split.heldOut), 0);
  return bytes <= MOST_BYTES_TO_COMPARE && heldOut >= FEWEST_TO_COMPARE ? STYLES : [MIDDLE_STYLE];
}

async function attempt(
  recipe: Recipe,
  examples: readonly Examples[],
  splits: readonly Split[],
  context: TrainingContext,
): Promise<Attempt> {
  const { taxonomy, engine } = context;
  const experts: Experts[] = [];
  let choices: Choice[] = [];
  for (const [i, { heldOut }] of splits.entries()) {
    experts.push(await trainExperts(examples[i], recipe, context));
    const { index } = (await assemble(experts[i], PRIOR_BLEND, BROAD_SHORTLIST, context)).weights;
    context.onProgress("blending");
    choices = choices.concat(
      gatherOpinions(experts[i], taxonomy, heldOut, (documents) =>
        nearestColumns({
          engine: optionsOf(engine),
          index,
          documents,
          top: CANDIDATES,
          from: 0,
          to: rowCount(documents),
        }),
      ),
    );
  }

  const blend = fitBlend(choices);
  const fits: Fit<AutoWeights>[] = [];
  for (const each of experts) fits.push(await assemble(each, blend, BROAD_SHORTLIST, context));
  const trials = splits.map(({ heldOut }, i) => ({
    classifier: new Classifier(
      { ...fits[i], expansion: NO_EXPANSION, calibration: PRIOR_CALIBRATION },
      taxonomy,
      engine,
    ),
    heldOut,
  }));
  const { calibration, hF } = calibrate(trials, NO_EXPANSION, PRIOR_CALIBRATION);
  for (const { classifier } of trials) classifier.close();
  return { recipe, blend, fits, calibration, hF };
}
