// Refits the grouping of near-duplicates on samples of the training splits, with made-up variants and without. It then
// compares the hF that a build reports with its hF on the validation split.
import { linearTrainer } from "../../dist/classify/linear/train-linear.js";
import { calibrateFits } from "../../dist/classify/training/calibrate.js";
import { type Corpus, corpusSize } from "../../dist/classify/training/corpus.js";
import { trainClassifier } from "../../dist/classify/training/model-selection.js";
import { groupNearDuplicates, NEAR_DUPLICATES } from "../../dist/classify/training/near-duplicates.js";
import { SIGNATURE } from "../../dist/classify/training/signatures.js";
import { splitCorpus, validationSplit } from "../../dist/classify/training/splits.js";
import { type Dataset, inTurn, loadDataset, SMALLER_CORPORA, sample } from "./data.ts";
import { constantsOf, mean, refit, type Scores } from "./optimise.ts";
import { BOILERPLATE, COPIES, VARIANTS, withVariants } from "./variants.ts";

const ORIGINALS = 600;
const ORDINARY = 3000;
/** A leak overstates hF by the whole error rate, where a needless merge only makes a held-out document harder. */
const COST_OF_LEAK = 5;

/** The share of groups whose leader has a variant in another group. */
function leaked(corpus: Corpus): number {
  const { leaders, groupOf } = groupNearDuplicates(corpus);
  const hasLeak = (leader: number, group: number): boolean => {
    const first = leader - (leader % COPIES);
    return groupOf.subarray(first, first + COPIES).some((other) => other !== group);
  };
  return leaders.filter(hasLeak).length / leaders.length;
}

/** The share of documents that lead no group. */
function merged(corpus: Corpus): number {
  return 1 - groupNearDuplicates(corpus).leaders.length / corpusSize(corpus);
}

async function reportedAndFresh({ name, training, heldOut, context }: Dataset): Promise<Scores> {
  const corpus = withVariants(sample(training, ORIGINALS), VARIANTS.colour);
  const trained = await trainClassifier(linearTrainer, corpus, splitCorpus(corpus), context);
  const { data } = trained;
  const fresh = calibrateFits([data], validationSplit(corpus, heldOut), data.calibration, context);
  return { [`hF as reported, ${name}`]: trained.heldOut?.hF ?? 0, [`hF on validation, ${name}`]: fresh.hF };
}

export async function refitNearDuplicates(): Promise<void> {
  const datasets = await inTurn(SMALLER_CORPORA, loadDataset);
  const varied = datasets.flatMap(({ training }) =>
    Object.values(VARIANTS).map((vary) => withVariants(sample(training, ORIGINALS), vary)),
  );
  const ordinary = datasets
    .map(({ training }) => sample(training, ORDINARY))
    .flatMap((corpus) => [corpus, withVariants(corpus, BOILERPLATE, 1)]);
  await refit("Near-duplicates", constantsOf({ NEAR_DUPLICATES, SIGNATURE }), {
    objective: () => -COST_OF_LEAK * mean(varied.map(leaked)) - mean(ordinary.map(merged)),
    heldOut: async () => ({
      "share of variants leaked": mean(
        datasets.map(({ heldOut }) => leaked(withVariants(heldOut, VARIANTS.all))),
      ),
      "share of documents merged": mean(datasets.map(({ heldOut }) => merged(heldOut))),
      ...Object.assign({}, ...(await inTurn(datasets, reportedAndFresh))),
    }),
    rounds: 4,
    minGain: 0.001,
  });
}
