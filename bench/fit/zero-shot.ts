// Refits the constants of zero-shot training, and ablates its meta-features. No model here trains on a labelled
// document: a sample of each training split, and half of the tuning ads, serve only to fit the constants.
import { NO_EXPANSION } from "../../dist/associations/expansion.js";
import { corpusOfLines, splitLists } from "../../dist/build/starter/corpus-lines.js";
import { labelStarterCorpus } from "../../dist/build/starter/label-corpus.js";
import { iabIdOf, readTopics } from "../../dist/build/starter/topics.js";
import type { BaseModels } from "../../dist/classify/linear/base-models/base-models.js";
import { findCandidates } from "../../dist/classify/linear/merge-base-models.js";
import { META_FEATURES, type MetaFeature, metaFeatures } from "../../dist/classify/linear/stacking.js";
import {
  type Component,
  MIXTURE_CALIBRATION,
  mergeComponents,
  NAMES,
  NAMES_CALIBRATION,
  PSEUDO_LABELS,
  trainComponents,
  ZERO_SHOT_HYPERPARAMETERS,
} from "../../dist/classify/linear/zero-shot.js";
import { calibrate, type Outcome, withTrials } from "../../dist/classify/training/calibrate.js";
import { type Corpus, labelMatrix, labelsOf } from "../../dist/classify/training/corpus.js";
import { documentVectors } from "../../dist/text/tf-idf.js";
import { printAblation } from "./ablation.ts";
import { refitCalibration, type Uncalibrated } from "./calibration.ts";
import { ADS, folds, inTurn, loadDataset, loadIabNames, mapLabels, SMALLER_CORPORA, sample } from "./data.ts";
import {
  type Constant,
  constantsOf,
  coordinateSearch,
  logLikelihood,
  mean,
  ONE_PASS,
  refit,
  scoresOf,
  withValues,
} from "./optimise.ts";

const TUNING_DOCUMENTS = 600;

/** `corpora` has what each component trains on: no documents, and for a mixture, the pseudo-labelled ones. */
interface Task extends Omit<Uncalibrated, "fit"> {
  readonly corpora: Corpus[];
}

interface Candidate {
  readonly component: Component;
  readonly features: ArrayLike<number>;
  readonly isInner: boolean;
  readonly isRight: boolean;
}

interface Trained extends Task {
  readonly components: BaseModels[];
  /** The candidates of each tuning document that has a right one. */
  readonly samples: Candidate[][];
}

/** The tuning ads are labelled in IAB's taxonomy, which is given by its names alone. */
async function loadTask(name: string, isMixture: boolean): Promise<Task> {
  const dataset = await loadDataset(name);
  let { context, heldOut } = dataset;
  let tuning = sample(dataset.training, TUNING_DOCUMENTS);
  if (name === ADS) {
    const iab = await loadIabNames();
    const toIab = (node: number): number => iab.nodeOf.get(iabIdOf(dataset.context.taxonomy, node)) as number;
    [tuning, heldOut] = folds(mapLabels(heldOut, iab.context.taxonomy.size, toIab), 2);
    context = iab.context;
  }
  const lines = isMixture ? [[], splitLists((await labelStarterCorpus(readTopics(), context)).lines)] : [[]];
  return {
    name,
    context,
    tuning,
    heldOut,
    corpora: lines.map((own) => corpusOfLines(own, context.taxonomy.size)),
  };
}

async function train(task: Task): Promise<Trained> {
  const { context, tuning } = task;
  const components = await trainComponents(task.corpora, context);
  const documents = documentVectors(components[0].vocabulary, tuning.texts, components[0].fieldWeights);
  const samples = Array.from(tuning.texts.ends, (): Candidate[] => []);
  for (const [i, models] of components.entries()) {
    const component = [NAMES, PSEUDO_LABELS][i];
    const candidates = await findCandidates(models, component.stacking, documents, context);
    const nodes = samples.map((_, ad) =>
      labelsOf(candidates, ad).map((column) => models.columns.nodes[column]),
    );
    // With its candidates as its labels, every document that has any is kept.
    const kept = metaFeatures(
      models,
      context.taxonomy,
      documents,
      labelMatrix(nodes, context.taxonomy.size),
      candidates,
    );
    for (const [ad, own] of nodes.entries()) {
      if (own.length === 0) continue;
      kept.shift()?.options.forEach((features, option) => {
        const isInner = context.taxonomy.childCounts[own[option]] > 0;
        samples[ad].push({
          component,
          features,
          isInner,
          isRight: labelsOf(tuning.labels, ad).includes(own[option]),
        });
      });
    }
  }
  return { ...task, components, samples: samples.filter((own) => own.some(({ isRight }) => isRight)) };
}

/** The mean log-likelihood of the true category, in which every data set counts the same. */
function likelihoodOf(sets: readonly Trained[]): number {
  const weights = new Map(
    [NAMES, PSEUDO_LABELS].map((own) => [own, META_FEATURES.map((name) => own.stacking[name])]),
  );
  const logit = ({ component, features, isInner }: Candidate): number =>
    (weights.get(component) as number[]).reduce(
      (sum, weight, i) => sum + weight * features[i],
      component.biases.all + (isInner ? component.biases.inner : 0),
    );
  return mean(
    sets.map(({ samples }) =>
      mean(samples.map((own) => logLikelihood(own.map(logit), (option) => own[option].isRight))),
    ),
  );
}

async function outcomeOn(
  { components, context }: Pick<Trained, "components" | "context">,
  heldOut: Corpus,
): Promise<Outcome> {
  const documents = documentVectors(components[0].vocabulary, heldOut.texts, components[0].fieldWeights);
  const fit = await mergeComponents(components, context, documents);
  return withTrials([fit], [{ training: heldOut, heldOut }], NAMES_CALIBRATION, context, (trials) =>
    calibrate(trials, NO_EXPANSION, NAMES_CALIBRATION),
  );
}

/** The names' weights are fitted to models of the names alone, and then fixed while the mixture's are fitted. */
const STAGES = [
  {
    title: "names alone",
    isMixture: false,
    calibration: { NAMES_CALIBRATION },
    constants: constantsOf({ NAMES }).filter(({ key }) => key !== "all"),
  },
  {
    title: "names and pseudo-labels",
    isMixture: true,
    calibration: { MIXTURE_CALIBRATION },
    constants: constantsOf({ PSEUDO_LABELS }),
  },
];

const trained = new Map<boolean, Trained[]>();

async function trainAll(isMixture: boolean): Promise<Trained[]> {
  const sets =
    trained.get(isMixture) ??
    (await inTurn([...SMALLER_CORPORA, ADS], async (name) => train(await loadTask(name, isMixture))));
  trained.set(isMixture, sets);
  return sets;
}

export async function refitZeroShot(): Promise<void> {
  for (const { title, isMixture, calibration, constants } of STAGES) {
    const sets = await trainAll(isMixture);
    await refit(`Zero-shot weights: ${title}`, constants, {
      objective: () => likelihoodOf(sets),
      heldOut: () => scoresOf("hF", sets, async (set) => (await outcomeOn(set, set.heldOut)).hF),
      rounds: 25,
      isSigned: true,
    });
    const fitted = await inTurn(sets, async (set) => ({
      ...set,
      fit: await mergeComponents(set.components, set.context),
    }));
    await refitCalibration(...Object.entries(calibration)[0], fitted);
  }

  const tasks = await trainAll(false);
  const retrained = async ({ corpora, context }: Task, documents: Corpus): Promise<number> =>
    (await outcomeOn({ components: await trainComponents(corpora, context), context }, documents)).hF;
  await refit("Zero-shot hyperparameters, on names alone", constantsOf({ ZERO_SHOT_HYPERPARAMETERS }), {
    objective: async () => mean(await inTurn(tasks, (task) => retrained(task, task.tuning))),
    heldOut: () => scoresOf("hF", tasks, (task) => retrained(task, task.heldOut)),
    ...ONE_PASS,
  });
}

export async function ablateZeroShot(): Promise<void> {
  for (const { title, isMixture, constants } of STAGES) {
    const sets = await trainAll(isMixture);
    await printAblation(`Ablation of the zero-shot model: ${title}`, sets, (names) => {
      const isLeftOut = ({ key }: Constant): boolean => names.includes(key as MetaFeature);
      const leftOut = constantsOf({ NAMES, PSEUDO_LABELS }).filter(isLeftOut);
      const free = constants.filter((constant) => !isLeftOut(constant));
      return withValues(
        leftOut,
        leftOut.map(() => 0),
        async () => {
          const values = await coordinateSearch(free, {
            objective: () => likelihoodOf(sets),
            rounds: 12,
            minGain: 1e-4,
            isSigned: true,
          });
          return withValues(free, values, () => inTurn(sets, (set) => outcomeOn(set, set.heldOut)));
        },
      );
    });
  }
}
