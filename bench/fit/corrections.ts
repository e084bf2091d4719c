// Refits how labels correct a base model, on the few-label sets and on the starter's topics.

import { range } from "../../dist/arrays.js";
import { NO_EXPANSION } from "../../dist/associations/expansion.js";
import type { BaseModel } from "../../dist/build/starter/base-model.js";
import { labelStarterCorpus } from "../../dist/build/starter/label-corpus.js";
import { TOPIC_CORRECTIONS } from "../../dist/build/starter/topic-model.js";
import { readTopics, tuningFiles } from "../../dist/build/starter/topics.js";
import { correctingTrainer, hFOn as hFOf } from "../../dist/build/starter/train-with-starter.js";
import { TRANSFER_CORRECTIONS } from "../../dist/build/starter/transfer-model.js";
import { type Corpus, corpusSize, labelsOf, selectDocuments } from "../../dist/classify/training/corpus.js";
import { IAB_FILE, readFittingAds } from "../support/real-ads.ts";
import { type Dataset, FEW_LABEL_SETS, folds, inTurn, load, loadFewLabelSet, sample } from "./data.ts";
import { constantsOf, mean, ONE_PASS, refit, scoresOf } from "./optimise.ts";

const LABELS_PER_CATEGORY = 8;
const MAX_LABELS = 1500;

/** A base model with its corrections, and the documents that they are judged on. */
interface Trial {
  readonly name: string;
  hFOn(half: 0 | 1): Promise<number>;
}

/** With several sets of documents to judge on, the hF is their mean. */
async function trialOf(
  { name, context, training }: Omit<Dataset, "heldOut">,
  judged: readonly Corpus[],
): Promise<Trial> {
  const base: BaseModel = await (await labelStarterCorpus(readTopics(), training, context)).baseModel();
  const { refit, calibration } = await (await correctingTrainer(base, context)).tune([], context);
  async function hFOn(half: 0 | 1): Promise<number> {
    const data = { ...(await refit(training)), calibration, expansion: NO_EXPANSION };
    return mean(judged.map((corpus) => hFOf(folds(corpus, 2)[half], data, context)));
  }
  return { name, hFOn };
}

function firstOfEach(corpus: Corpus): Corpus {
  const counts = new Uint32Array(corpus.labels.columnCount);
  const isKept = (document: number): boolean =>
    counts[labelsOf(corpus.labels, document)[0]]++ < LABELS_PER_CATEGORY;
  return sample(selectDocuments(corpus, range(corpusSize(corpus)).filter(isKept)), MAX_LABELS);
}

/** Real ads and tuning ads each correct the starter in turn, and both kinds judge it, as a user's ads may be of either. */
async function topicTrials(): Promise<Trial[]> {
  const real = await load({ taxonomy: IAB_FILE, docs: readFittingAds().named }, "topics");
  const docs = await load({ taxonomy: IAB_FILE, docs: tuningFiles(), labelColumn: "blind label" }, "topics");
  const [[ownReal, otherReal], [ownTuning, otherTuning]] = [real, docs].map(({ corpus }) => folds(corpus, 2));
  const { context } = real;
  return [
    await trialOf({ name: "400 real ads", context, training: sample(ownReal, 400) }, [
      otherReal,
      otherTuning,
    ]),
    await trialOf({ name: "half the tuning ads", context, training: ownTuning }, [otherReal, otherTuning]),
  ];
}

export async function refitCorrections(): Promise<void> {
  const fewLabels = () =>
    inTurn(FEW_LABEL_SETS, async (name) => {
      const dataset = await loadFewLabelSet(name);
      return trialOf({ ...dataset, training: firstOfEach(dataset.training) }, [dataset.heldOut]);
    });
  for (const [settings, trialsOf] of [
    [{ TOPIC_CORRECTIONS }, topicTrials],
    [{ TRANSFER_CORRECTIONS }, fewLabels],
  ] as const) {
    const trials = await trialsOf();
    // `overshoot` is left as it is: it serves a user who disagrees with the model on purpose, as none here does.
    await refit(
      "Corrections",
      constantsOf(settings).filter(({ owner, key }) => key !== "overshoot" && owner[key] > 0),
      {
        objective: async () => mean(await inTurn(trials, (trial) => trial.hFOn(0))),
        heldOut: () => scoresOf("hF", trials, (trial) => trial.hFOn(1)),
        ...ONE_PASS,
      },
    );
  }
}
