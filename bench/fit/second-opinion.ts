// Refits the second opinion's constants, on the real ads that are for fitting, the tuning ads, and validation splits.
import { range } from "../../dist/arrays.js";
import { Embedder } from "../../dist/build/second-opinion/embedder.js";
import { PRIOR, priorOf } from "../../dist/build/second-opinion/prior.js";
import { COMBINATIONS, examplesOf, headOf, validationOf } from "../../dist/build/second-opinion/train.js";
import { iabIdOf, readTopics } from "../../dist/build/starter/topics.js";
import { candidatesOf } from "../../dist/classify/second-opinion/candidates.js";
import { HEAD } from "../../dist/classify/second-opinion/head.js";
import type { Combination } from "../../dist/classify/second-opinion/second-opinion.js";
import { outcomeOf, tuneCombination, type Validation } from "../../dist/classify/second-opinion/tune.js";
import {
  type Corpus,
  corpusOf,
  corpusSize,
  labelsOf,
  selectDocuments,
} from "../../dist/classify/training/corpus.js";
import { buildModel } from "../../dist/index.js";
import { LoadedModel } from "../../dist/model/loaded-model.js";
import { PATH_SEPARATOR } from "../../dist/taxonomy/category.js";
import { textAt } from "../../dist/text/text-batch.js";
import { temporary } from "../support/paths.ts";
import { IAB_FILE } from "../support/real-ads.ts";
import { SMALL_SETS } from "../support/small-sets.ts";
import { FEW_LABEL_SETS, folds, inTurn, load, loadFewLabelSet, sample } from "./data.ts";
import { constantsOf, mean, ONE_PASS, refit, report, scoresOf, valuesOf } from "./optimise.ts";
import { readAds } from "./starter.ts";

/** Of each data set, so that none outweighs the others. Half are fitted to, and half are reported on. */
const DOCUMENTS = 1200;

interface Trial {
  readonly name: string;
  /** Held, as its memory goes when it is collected. */
  readonly model: LoadedModel;
  /** Its two halves, under the constants as they now are. */
  halves(): Promise<Validation[]>;
}

const embedder = new Embedder({});

async function trialOf(
  name: string,
  model: LoadedModel,
  training: Corpus,
  heldOut: Corpus,
  reference?: Validation["reference"],
): Promise<Trial> {
  const { classifier, taxonomy, engine } = model;
  const context = { taxonomy, engine, onProgress() {} };
  const examples = await examplesOf(training, classifier.data, embedder, context);
  const ranked = folds(heldOut, 2).map((half) => ({
    heldOut: half,
    candidates: candidatesOf(classifier, half.texts, classifier.settings()),
  }));
  return {
    name,
    model,
    async halves() {
      const head = headOf(examples, await priorOf(taxonomy, readTopics(), embedder), context);
      return inTurn(ranked, async (half) => {
        const tree = reference?.taxonomy ?? taxonomy;
        return {
          ...(await validationOf(half, head, classifier.data, embedder, { taxonomy: tree })),
          taxonomy,
          reference,
        };
      });
    },
  };
}

async function starterTrials(): Promise<Trial[]> {
  const model = LoadedModel.open();
  const iab = (await load({ taxonomy: IAB_FILE }, "topics")).context.taxonomy;
  const nodes = range(model.taxonomy.size).map(
    (node) => iab.findId(iabIdOf(model.taxonomy, node) ?? "") as number,
  );
  const ads = await readAds(iab);
  return inTurn([true, false], (isReal) => {
    const own = ads.filter((ad) => ad.isReal === isReal).map(({ text, truth }) => [text, [truth]] as const);
    return trialOf(
      isReal ? "real ads" : "tuning ads",
      model,
      corpusOf([], model.taxonomy.size),
      corpusOf(own, iab.size),
      { taxonomy: iab, nodes },
    );
  });
}

/** A default build of a data set's taxonomy, with its first few documents of each category. */
async function namesTrial(name: string, labels: number): Promise<Trial> {
  const {
    context: { taxonomy },
    training: all,
    heldOut,
  } = await loadFewLabelSet(name);
  const taken = new Uint32Array(taxonomy.size);
  const labelOf = (corpus: Corpus, at: number): number => labelsOf(corpus.labels, at)[0];
  const training = selectDocuments(
    all,
    range(corpusSize(all)).filter((at) => taken[labelOf(all, at)]++ < labels),
  );
  const categories = range(taxonomy.size).map((node) => ({ path: taxonomy.category(node).path }));
  const docs = range(corpusSize(training)).map((at) => ({
    title: textAt(training.texts, at),
    category: categories[labelOf(training, at)].path.join(PATH_SEPARATOR),
  }));
  const out = temporary("second-opinion.model");
  await buildModel({ taxonomy: { categories }, docs, out, maxPhrase: 1 });
  return trialOf(`${name}, ${labels} labels`, LoadedModel.open(out), training, sample(heldOut, DOCUMENTS));
}

const halvesOf = (trials: readonly Trial[], half: number): Promise<Validation[]> =>
  inTurn(trials, async (trial) => (await trial.halves())[half]);

async function refitCombination(kind: keyof typeof COMBINATIONS, trials: readonly Trial[]): Promise<void> {
  const today = COMBINATIONS[kind];
  const { combination } = tuneCombination(await halvesOf(trials, 0), today);
  const sets = (await halvesOf(trials, 1)).map((set, at) => ({ name: trials[at].name, set }));
  const gains = (own: Combination) =>
    scoresOf(
      "gain in hF",
      sets,
      ({ set }) => outcomeOf([set], own).hF - outcomeOf([set], { ...own, threshold: 0 }).hF,
    );
  const refitted = valuesOf(constantsOf(combination));
  report(
    `The second opinion on ${kind}`,
    constantsOf(today),
    refitted,
    await gains(today),
    await gains(combination),
  );
}

/** With `ofHead`, the constants of the head itself, which takes far longer. */
export async function refitSecondOpinion(ofHead: boolean): Promise<void> {
  const builds = [
    ...FEW_LABEL_SETS.map((name) => [name, 0] as const),
    ...SMALL_SETS.flatMap((name) => [[name, 1] as const, [name, 8] as const]),
  ];
  const trials = await inTurn(builds, ([name, labels]) => namesTrial(name, labels));
  if (ofHead) {
    const hFs = async (half: number): Promise<number[]> =>
      (await halvesOf(trials, half)).map((set) => outcomeOf([set], COMBINATIONS.names).hF);
    await refit("The second opinion's head", constantsOf({ HEAD, PRIOR }), {
      objective: async () => mean(await hFs(0)),
      heldOut: async () => ({ "mean hF": mean(await hFs(1)) }),
      ...ONE_PASS,
    });
  } else {
    await refitCombination("topics", await starterTrials());
    await refitCombination("names", trials);
  }
}
