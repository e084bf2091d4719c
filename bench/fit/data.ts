// What the constants are fitted on: training and validation splits, the small sets' odd rows, and real ads.
import { join } from "node:path";
import { range } from "../../dist/arrays.js";
import { loadCorpus, loadValidation, loadWordVectors, type VectorUse } from "../../dist/build/inputs.js";
import type { BuildOptions } from "../../dist/build/options.js";
import { type Corpus, corpusSize, selectDocuments } from "../../dist/classify/training/corpus.js";
import type { TrainingContext } from "../../dist/classify/training/trainer.js";
import { chooseEngine } from "../../dist/engine/choose.js";
import { readTaxonomy } from "../../dist/io/read/taxonomy.js";
import { Workers } from "../../dist/parallel/workers.js";
import { PATH_SEPARATOR } from "../../dist/taxonomy/category.js";
import { CORPORA, DATA } from "../support/paths.ts";
import { IAB_FILE, readFittingAds } from "../support/real-ads.ts";
import { SMALL_SETS, splitSmallSet } from "../support/small-sets.ts";

export interface Dataset {
  readonly name: string;
  readonly context: TrainingContext;
  readonly training: Corpus;
  readonly heldOut: Corpus;
}

/** Without wordnet-nouns, which is too slow to train many times and has too few documents a class to sample. */
export const SMALLER_CORPORA: string[] = CORPORA.filter((name) => name !== "wordnet-nouns");
export const FEW_LABEL_SETS: string[] = [...SMALL_SETS, ...SMALLER_CORPORA, "real ads", "listings"];

/** Its tasks run on this thread, so they see the constants that the optimiser sets. */
export async function load(
  inputs: Omit<BuildOptions, "out">,
  use: VectorUse,
): Promise<{ corpus: Corpus; context: TrainingContext }> {
  const options = { ...inputs, out: "" };
  const { corpus, taxonomy, synonyms } = await loadCorpus(options);
  const wordVectors = await loadWordVectors(options, use);
  const [engine, workers] = [chooseEngine(), new Workers(1)];
  return {
    corpus,
    context: { taxonomy, synonyms, analyzer: "english", wordVectors, engine, workers, onProgress() {} },
  };
}

/** A corpus's training and validation splits. */
export async function loadDataset(name: string, use: VectorUse = "documents"): Promise<Dataset> {
  const file = (split: string): string => join(DATA, "corpora", name, `${split}.tsv`);
  const { corpus, context } = await load({ docs: file("train") }, use);
  const heldOut = await loadValidation({ out: "", validation: file("validation") }, context.taxonomy);
  return { name, context, training: corpus, heldOut: heldOut as Corpus };
}

/** A corpus, or two halves: of a small set's odd rows, of the real ads under IAB's names, or of the listings. */
export async function loadFewLabelSet(name: string): Promise<Dataset> {
  if (CORPORA.includes(name)) return loadDataset(name, "names");
  if (name === "listings") return loadListings();
  const { taxonomy, training, heldOut } = SMALL_SETS.includes(name)
    ? splitSmallSet(name, Number.POSITIVE_INFINITY, true)
    : await splitRealAds();
  const { corpus, context } = await load({ taxonomy, docs: training }, "names");
  const validation = await loadValidation({ out: "", validation: heldOut }, context.taxonomy);
  return { name, context, training: corpus, heldOut: validation as Corpus };
}

/** Model-written titles of shop listings, in Google's product taxonomy, as no public set has one so fine. */
async function loadListings(): Promise<Dataset> {
  const taxonomy = join(DATA, "taxonomies", "google-product.txt");
  const docs = join(import.meta.dirname, "..", "support", "written-listings.tsv");
  const { corpus, context } = await load({ taxonomy, docs }, "names");
  const [training, heldOut] = folds(corpus, 2);
  return { name: "listings", context, training, heldOut };
}

async function splitRealAds(): Promise<ReturnType<typeof splitSmallSet>> {
  const { categories } = await readTaxonomy(IAB_FILE);
  const paths = new Map(categories.map(({ id, path }) => [id, path.join(PATH_SEPARATOR)]));
  const ads = readFittingAds().named.map((ad) => ({ ...ad, category: paths.get(ad.category) as string }));
  return {
    taxonomy: { categories: categories.map(({ path }) => ({ path })) },
    training: ads.slice(0, ads.length >> 1),
    heldOut: ads.slice(ads.length >> 1),
  };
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
