import { Readable } from "node:stream";
import { listOf } from "../arrays.js";
import { ENGLISH_VECTORS } from "../assets.js";
import { type Associations, findAssociations } from "../associations/pmi.js";
import { QueryLog } from "../associations/query-log.js";
import { type Corpus, labelMatrix } from "../classify/training/corpus.js";
import type { Trainer } from "../classify/training/trainer.js";
import { tsEngine } from "../engine/ts/engine.js";
import { AdtopicError, locatedAt } from "../errors.js";
import { isSource, sourceName } from "../io/bytes/source.js";
import { isStructureColumn } from "../io/read/ads/column-names.js";
import { inferLabelLists } from "../io/read/ads/label-lists.js";
import { visibleTexts } from "../io/read/ads/markup.js";
import { type LabelledBatch, labelledBatches } from "../io/read/labelled-batches.js";
import { applyMapping } from "../io/read/mapping/apply-mapping.js";
import { readMapping } from "../io/read/mapping/read-mapping.js";
import { type QueryBatch, readQueries } from "../io/read/queries.js";
import { readTaxonomy } from "../io/read/taxonomy.js";
import { readWordVectors } from "../io/read/word-vectors.js";
import { columnKey } from "../io/tables/columns.js";
import { decode } from "../storage/container.js";
import { readModelFile } from "../storage/read.js";
import type { TaxonomySource } from "../taxonomy/category.js";
import { hasCategory, truthOfLabels } from "../taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { TaxonomyBuilder } from "../taxonomy/taxonomy-builder.js";
import { ANALYZERS, type AnalyzerName } from "../text/analyzer.js";
import { concatTexts, type TextBatch } from "../text/text-batch.js";
import { gatherWordVectors, truncate, type WordVectors } from "../text/word-vectors.js";
import { parseFlags } from "./flags/own-flags.js";
import type { BuildOptions } from "./options.js";
import { phrasesOf } from "./starter/corpus-lines.js";
import { synonymsOf, topicsByCode, widenTaxonomy } from "./starter/extend-taxonomy.js";
import { readTopics, type Topic } from "./starter/topics.js";
import { MAX_CORRECTION_BYTES } from "./starter/train-with-starter.js";

/** Whether the build takes the starter taxonomy as its own. */
function extendsStarter({ starter, taxonomy }: BuildOptions): boolean {
  return starter === true && taxonomy === undefined;
}

async function loadTaxonomy(
  options: BuildOptions,
  labels: readonly string[],
): Promise<TaxonomySource | undefined> {
  const given = isSource(options.taxonomy)
    ? await readTaxonomy(options.taxonomy, { ...options, inputFormat: undefined })
    : options.taxonomy;
  let taxonomy = extendsStarter(options) ? widenTaxonomy(readTopics(), labels, options.onNotice) : given;
  for (const source of listOf(options.mapping)) {
    if (!taxonomy) throw new AdtopicError("INVALID_OPTION", "a mapping needs a taxonomy, whose ids it maps");
    taxonomy = applyMapping(taxonomy, await readMapping(source, { onNotice: options.onNotice }));
  }
  return taxonomy;
}

/** The documents of a build whose labels say which categories there are, beside any `given` ones. */
async function readAllDocuments(options: BuildOptions, given?: TaxonomySource): Promise<LabelledBatch[]> {
  const listed = given && new TaxonomyBuilder(given);
  const batches: LabelledBatch[] = [];
  let count = 0;
  for await (const batch of labelledBatches(options.docs, options, listed?.isListed.bind(listed))) {
    batches.push(batch);
    count += batch.labels.length;
    options.onProgress?.(`reading documents: ${count}`);
  }
  // Campaigns have names such as "Shoes | Brand", and the levels of a path are no list.
  const columns = listOf(options.labelColumn);
  if (columns.length > 1 || columns.some((name) => isStructureColumn(columnKey(name)))) return batches;
  const split = inferLabelLists(
    batches.flatMap(({ labels }) => labels.flat()),
    options.onNotice,
  );
  const labelsOf = (label: string) => (listed?.isListed(label) ? label : split(label));
  return batches.map((batch) => ({ ...batch, labels: batch.labels.map((own) => own.flatMap(labelsOf)) }));
}

/** The texts as the model will see them. */
export function visibleTo({ analyzer = "english" }: BuildOptions, texts: TextBatch): TextBatch {
  return visibleTexts(texts, ANALYZERS[analyzer]);
}

/** The documents, and the tree that their labels and the taxonomy file make up. */
export async function loadCorpus(options: BuildOptions): Promise<{
  corpus: Corpus;
  taxonomy: Taxonomy;
  flags: ReturnType<typeof parseFlags>;
  synonyms?: Map<number, number[]>;
}> {
  const starter = extendsStarter(options) ? widenTaxonomy(readTopics(), []) : undefined;
  const read = options.taxonomy === undefined ? await readAllDocuments(options, starter) : undefined;
  const written = starter && read?.flatMap(({ labels }) => labels.flat());
  const builder = new TaxonomyBuilder(await loadTaxonomy(options, written ?? []));
  const documents = read ?? labelledBatches(options.docs, options, (label) => builder.isListed(label));
  const batches: TextBatch[] = [];
  const entries: number[][] = [];
  const cells: LabelledBatch["flags"][] = [];
  for await (const { placeOf, texts, labels, flags } of documents) {
    cells.push(flags);
    batches.push(visibleTo(options, texts));
    const first = entries.length;
    try {
      for (const own of labels) entries.push([...new Set(own.map((label) => builder.resolve(label)))]);
    } catch (error) {
      throw locatedAt(placeOf(entries.length - first), error);
    }
    options.onProgress?.(`reading documents: ${entries.length}`);
  }
  const { taxonomy, nodeOfEntry } = builder.finish();
  const labels = labelMatrix(entries, taxonomy.size);
  labels.columns.set(labels.columns.map((entry) => nodeOfEntry[entry]));
  const synonyms = written && synonymsOf(readTopics(), written, taxonomy);
  return {
    corpus: { texts: concatTexts(batches), labels },
    taxonomy,
    flags: parseFlags(cells.flat(), options),
    synonyms,
  };
}

/** By default, the starter corpus is used only below both limits: it adds little to more documents than that. */
const STARTER_LIMITS = { documents: 5000, perCategory: 50 };
/** Its lines go to `suggest` only below these, as they would crowd out the phrases of more documents. */
const LENDING_LIMITS = { documents: 200, perCategory: 10 };

function isWithin(limits: typeof STARTER_LIMITS, documents: number, { size }: Taxonomy): boolean {
  return documents < Math.min(limits.documents, limits.perCategory * size);
}

export function lendsPhrases({ starter }: BuildOptions, documents: number, taxonomy: Taxonomy): boolean {
  return starter ?? isWithin(LENDING_LIMITS, documents, taxonomy);
}

/** The starter corpus, if asked for. The default is to use it for an English taxonomy with few or no documents. */
export function loadStarter(
  options: BuildOptions,
  trainer: Trainer,
  { documents, bytes }: { readonly documents: number; readonly bytes: number },
  tree: Taxonomy,
): Topic[] | undefined {
  const { starter, taxonomy, analyzer = "english", vectors } = options;
  const isSuited =
    trainer.isZeroShot === true && ANALYZERS[analyzer].language === "en" && vectors === undefined;
  const hasFewLabels = isWithin(STARTER_LIMITS, documents, tree) && bytes <= MAX_CORRECTION_BYTES;
  return (starter ?? (taxonomy !== undefined && isSuited && hasFewLabels)) ? readTopics() : undefined;
}

/** A label whose path runs deeper than the taxonomy counts as its deepest ancestor in the taxonomy. */
export async function loadValidation(options: BuildOptions, taxonomy: Taxonomy): Promise<Corpus | undefined> {
  if (options.validation === undefined) return undefined;
  const batches: TextBatch[] = [];
  const nodes: number[][] = [];
  const byCode = topicsByCode(extendsStarter(options) ? readTopics() : []);
  const isCategory = (label: string) => byCode.has(label) || hasCategory(taxonomy, label);
  for await (const { texts, labels } of labelledBatches(
    options.validation,
    { ...options, flagColumn: undefined },
    isCategory,
  )) {
    batches.push(visibleTo(options, texts));
    for (const own of labels) {
      const truth = truthOfLabels(
        taxonomy,
        own.map((label) => byCode.get(label)?.id ?? label),
      );
      nodes.push(truth.nodes.filter((node) => node !== ROOT));
    }
  }
  if (nodes.every((own) => own.length === 0)) {
    throw new AdtopicError(
      "BAD_INPUT",
      "no validation document has a category of the documents or the taxonomy",
    );
  }
  return { texts: concatTexts(batches), labels: labelMatrix(nodes, taxonomy.size) };
}

/** In a build that extends the starter model, the starter corpus's searches are one more query log. */
export async function loadAssociations(
  options: BuildOptions,
  topics: readonly Topic[] | undefined,
  analyzer: AnalyzerName,
  onBatch?: (batch: QueryBatch) => void,
): Promise<Associations | undefined> {
  const { onNotice, queryColumns: columns, countColumn } = options;
  const sources = listOf(options.queries).map((source) =>
    readQueries(source, { onNotice, columns, countColumn }),
  );
  if (topics && extendsStarter(options)) {
    const stream = Readable.from([Buffer.from(topics.flatMap(phrasesOf).join("\n"))]);
    sources.push(readQueries({ name: "starter-searches.txt", stream }));
  }
  if (sources.length === 0) return undefined;
  const log = new QueryLog(analyzer);
  options.onProgress?.("reading queries");
  for (const source of sources) {
    for await (const { texts, counts } of source) {
      const batch = { texts: visibleTo(options, texts), counts };
      log.add(batch.texts, batch.counts);
      onBatch?.(batch);
    }
  }
  options.onProgress?.("finding associations");
  return findAssociations(log, options);
}

/**
 * How much of the built-in vectors a model takes. Their components are in order of variance. A model that is trained
 * on documents loses nothing with the first 128, and learns each word's importance itself.
 */
const VECTOR_USES = {
  documents: { dimensions: 128, words: Number.POSITIVE_INFINITY, keepsLengths: false },
  names: { dimensions: 192, words: 80_000, keepsLengths: true },
  /** Less, to keep the shipped model small and quick. Its corpus already has most of the words that ads use. */
  topics: { dimensions: 128, words: 44_000, keepsLengths: true },
};
export type VectorUse = keyof typeof VECTOR_USES;

export async function loadWordVectors(
  options: Omit<BuildOptions, "out">,
  use: VectorUse,
): Promise<WordVectors | undefined> {
  const { words, dimensions, keepsLengths } = VECTOR_USES[use];
  const { vectors, vectorWords, onNotice } = options;
  const { language = "en" } = ANALYZERS[options.analyzer ?? "english"];
  if (vectors === false || (vectors === undefined && language !== "en")) return undefined;
  if (vectors === undefined) {
    const english = readModelFile(
      ENGLISH_VECTORS,
      tsEngine,
      false,
      (buffer) => decode(buffer) as WordVectors,
    ).contents;
    const ends = english.words.ends.subarray(0, vectorWords ?? words);
    const kept = { ...english, words: { ...english.words, ends } };
    return keepsLengths ? { ...kept, dimensions, keepsLengths } : truncate(kept, dimensions);
  }
  const gathered = await gatherWordVectors(readWordVectors(vectors, { onNotice }), vectorWords);
  if (gathered.dimensions === 0)
    throw new AdtopicError("BAD_INPUT", `${sourceName(vectors)} has no word vectors`);
  return gathered;
}
