// What the constants are fitted on: training and validation splits, the starter's tuning ads and IAB's files.
import { join } from "node:path";
import { range } from "../../dist/arrays.js";
import { loadCorpus, loadValidation, loadWordVectors } from "../../dist/build/inputs.js";
import type { BuildOptions } from "../../dist/build/options.js";
import { corpusOfLines, splitLists } from "../../dist/build/starter/corpus-lines.js";
import { labelStarterCorpus } from "../../dist/build/starter/label-corpus.js";
import { readTopics } from "../../dist/build/starter/topics.js";
import { AD_FIELD_WEIGHTS } from "../../dist/build/starter/train-with-starter.js";
import {
  type Corpus,
  corpusSize,
  labelMatrix,
  labelsOf,
  selectDocuments,
} from "../../dist/classify/training/corpus.js";
import type { TrainingContext } from "../../dist/classify/training/trainer.js";
import { chooseEngine } from "../../dist/engine/choose.js";
import { readTaxonomy } from "../../dist/io/read/taxonomy.js";
import { Workers } from "../../dist/parallel/workers.js";
import { CORPORA, DATA } from "../support/paths.ts";

export interface Dataset {
  readonly name: string;
  readonly context: TrainingContext;
  readonly training: Corpus;
  readonly heldOut: Corpus;
}

export const ADS = "tuning ads";
export const DATASETS: string[] = [...CORPORA, ADS];
/** Without wordnet-nouns, which is too slow to train many times and has too few documents a class to sample. */
export const SMALLER_CORPORA: string[] = CORPORA.filter((name) => name !== "wordnet-nouns");
const IAB_FILE = join(DATA, "taxonomies", "iab", "Ad Product Taxonomy 2.0.tsv");

/** Its tasks run on this thread, so they see the constants that the optimiser sets. */
async function load(
  inputs: Omit<BuildOptions, "out">,
): Promise<{ corpus: Corpus; context: TrainingContext }> {
  const options = { ...inputs, out: "" };
  const { corpus, taxonomy } = await loadCorpus(options);
  const wordVectors = await loadWordVectors(options);
  const [engine, workers] = [chooseEngine(), new Workers(1)];
  return {
    corpus,
    context: { taxonomy, analyzer: "english", wordVectors, engine, workers, onProgress() {} },
  };
}

/** A corpus's training and validation splits, or the starter corpus and its tuning ads. */
export async function loadDataset(name: string): Promise<Dataset> {
  if (name === ADS) {
    const { context } = await load({ starter: true });
    const { lines, tuningAds } = await labelStarterCorpus(readTopics(), context);
    const training = corpusOfLines(splitLists(lines), context.taxonomy.size);
    return {
      name,
      context: { ...context, fieldWeights: AD_FIELD_WEIGHTS },
      training,
      heldOut: tuningAds as Corpus,
    };
  }
  const file = (split: string): string => join(DATA, "corpora", name, `${split}.tsv`);
  const { corpus, context } = await load({ docs: file("train") });
  const heldOut = await loadValidation({ out: "", validation: file("validation") }, context.taxonomy);
  return { name, context, training: corpus, heldOut: heldOut as Corpus };
}

/** IAB Ad Product 2.0 as a user's taxonomy would be, with no ids to match by, and the node of each IAB id. */
export async function loadIabNames(
  keep = (_path: readonly string[]) => true,
): Promise<{ context: TrainingContext; nodeOf: Map<string | undefined, number | undefined> }> {
  const categories = (await readTaxonomy(IAB_FILE)).categories.filter(({ path }) => keep(path));
  const { context } = await load({ taxonomy: { categories: categories.map(({ path }) => ({ path })) } });
  return {
    context,
    nodeOf: new Map(categories.map(({ id, path }) => [id, context.taxonomy.findPath(path)])),
  };
}

/** The corpus with each label replaced. */
export function mapLabels(
  { texts, labels }: Corpus,
  nodeCount: number,
  map: (node: number) => number,
): Corpus {
  const mapped = range(texts.ends.length).map((document) => labelsOf(labels, document).map(map));
  return { texts, labels: labelMatrix(mapped, nodeCount) };
}

/** Deals the documents into `count` folds. */
export function folds(corpus: Corpus, count: number): Corpus[] {
  const documents = range(corpusSize(corpus));
  return range(count).map((fold) =>
    selectDocuments(
      corpus,
      documents.filter((at) => at % count === fold),
    ),
  );
}

/** At most `size` documents, evenly spaced. */
export function sample(corpus: Corpus, size: number): Corpus {
  const step = Math.max(1, corpusSize(corpus) / size);
  return selectDocuments(
    corpus,
    range(Math.min(size, corpusSize(corpus))).map((at) => Math.floor(at * step)),
  );
}

/** Maps one item at a time, so that only one training is in memory. */
export async function inTurn<In, Out>(
  items: readonly In[],
  map: (item: In) => Out | Promise<Out>,
): Promise<Out[]> {
  const mapped: Out[] = [];
  for (const item of items) mapped.push(await map(item));
  return mapped;
}
