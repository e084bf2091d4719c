import { listOf } from "../arrays.js";
import { invalid, oneOf, requiredText, threadCount, wholeNumber } from "../check-options.js";
import { centroidTrainer, knnTrainer, svmTrainer } from "../classify/baselines/train-baselines.js";
import { linearTrainer } from "../classify/linear/train-linear.js";
import { METHOD_NAMES, type MethodName } from "../classify/method.js";
import { type Corpus, corpusSize } from "../classify/training/corpus.js";
import { trainClassifier } from "../classify/training/model-selection.js";
import { type DuplicateGroups, groupNearDuplicates } from "../classify/training/near-duplicates.js";
import { splitCorpus, validationSplit } from "../classify/training/splits.js";
import type { Trainer } from "../classify/training/trainer.js";
import { isThorough } from "../encoder/options.js";
import { chooseEngine } from "../engine/choose.js";
import { ENGINE_NAMES } from "../engine/engine.js";
import { AdtopicError } from "../errors.js";
import type { QueryBatch } from "../io/read/queries.js";
import { checkWritable, writeModel } from "../io/write/model-file.js";
import type { ModelContents } from "../model/contents.js";
import { type ModelSummary, summarise } from "../model/info.js";
import { Workers } from "../parallel/workers.js";
import { buildConcepts } from "../suggest/build/build-concepts.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { ANALYZER_NAMES } from "../text/analyzer.js";
import type { DictionaryData } from "../text/languages/dictionary.js";
import { conceptInputs, pseudoLabelUnlabelled } from "./concept-inputs.js";
import { buildFlags } from "./flags/build-flags.js";
import {
  lendsPhrases,
  loadAssociations,
  loadCorpus,
  loadStarter,
  loadValidation,
  loadWordVectors,
  type VectorUse,
} from "./inputs.js";
import { settleLanguages } from "./languages/settle-languages.js";
import type { BuildOptions } from "./options.js";
import { Embedder } from "./second-opinion/embedder.js";
import { trainSecondOpinion } from "./second-opinion/train.js";
import { corpusOfLines, isFeedAd } from "./starter/corpus-lines.js";
import { furtherIdsOf } from "./starter/iab-ids.js";
import { describeLabels, labelStarterCorpus, nodesOfTopics } from "./starter/label-corpus.js";
import type { Topic } from "./starter/topics.js";
import { trainWithStarter } from "./starter/train-with-starter.js";

const TRAINERS: Record<MethodName, Trainer> = {
  auto: linearTrainer,
  centroid: centroidTrainer,
  knn: knnTrainer,
  svm: svmTrainer,
};

/** Below this much text, starting threads costs more than they save. */
const MIN_BYTES_FOR_THREADS = 100_000;

/** Reads the inputs, trains the classifier, builds the concepts for `suggest`, and writes the model file.
 * `dictionary` is for making the starter model, from which other builds take theirs. */
export async function build(options: BuildOptions, dictionary?: DictionaryData): Promise<ModelSummary> {
  const { docs, taxonomy, validation, encoder } = checkOptions(options);
  const embedder = isThorough(options) ? new Embedder(options) : undefined;
  try {
    // A missing encoder shows before the long work. The plain starter model needs none.
    if ([docs, taxonomy, validation, encoder].some((given) => given !== undefined)) await embedder?.open();
    return await buildWith(options, embedder, dictionary);
  } finally {
    embedder?.close();
  }
}

async function buildWith(
  options: BuildOptions,
  embedder: Embedder | undefined,
  dictionary: DictionaryData | undefined,
): Promise<ModelSummary> {
  const { method = "auto", onProgress = () => {} } = options;
  const trainer = TRAINERS[method];
  const engine = chooseEngine(options);
  const { corpus, taxonomy, synonyms, flags: ownFlags } = await loadCorpus(options);
  onProgress("finding near-duplicates");
  const groups = groupNearDuplicates(corpus);
  const topics = loadStarter(
    options,
    trainer,
    { documents: groups.leaders.length, bytes: corpus.texts.bytes.length },
    taxonomy,
  );
  if (!topics || taxonomy.size === 0) checkTrainable(method, corpus, taxonomy);
  const inputs = { corpus, taxonomy, validation: await loadValidation(options, taxonomy) };
  const { analyzer, read, withDictionary } = settleLanguages(
    options,
    inputs,
    topics !== undefined,
    dictionary,
  );
  const searches: QueryBatch[] = [];
  const associations = await loadAssociations(options, topics, analyzer, (batch) => searches.push(batch));
  const wordVectors =
    trainer.usesWordVectors || topics
      ? await loadWordVectors({ ...options, analyzer }, vectorUse(topics, groups, taxonomy))
      : undefined;

  const isSmall =
    !topics && corpus.texts.bytes.length + taxonomy.data.names.bytes.length < MIN_BYTES_FOR_THREADS;
  const workers = new Workers(options.threads ?? (isSmall ? 1 : undefined));
  try {
    const context = {
      taxonomy: read.taxonomy,
      synonyms,
      analyzer,
      associations,
      wordVectors,
      engine,
      workers,
      onProgress,
    };
    const starter = topics && (await labelStarterCorpus(topics, read.corpus, context));
    if (starter?.lines.length === 0) checkTrainable(method, corpus, taxonomy);
    // Feed ads are chatty, and would give `suggest` phrases that nobody searches for.
    const lends = starter && lendsPhrases(options, groups.leaders.length, taxonomy);
    const lent = lends ? starter.lines.filter(({ line }) => !isFeedAd(line)) : [];
    const starterCorpus = corpusOfLines(lent, taxonomy.size);
    if (lends && options.taxonomy) options.onNotice?.(describeLabels(lent, taxonomy));
    const training = starter
      ? trainWithStarter(trainer, read.corpus, groups, read.validation, starter, context)
      : trainClassifier(
          trainer,
          read.corpus,
          read.validation ? validationSplit(read.corpus, read.validation) : splitCorpus(read.corpus, groups),
          context,
        );
    // The concepts are built while the classifier trains, unless they need its pseudo-labels.
    const pseudoLabelled =
      options.unlabelled === undefined
        ? []
        : await pseudoLabelUnlabelled(options, withDictionary((await training).data), context);
    const corpora = [corpus, starterCorpus, ...pseudoLabelled];
    const phrases = conceptInputs(corpora, taxonomy, searches, { ...options, analyzer });
    const [trained, concepts] = await Promise.all([training, workers.run(buildConcepts, phrases)]);
    const thorough = embedder && (await trainSecondOpinion(trained, read.corpus, topics, embedder, context));
    const flags = buildFlags(
      trained.data.vocabulary,
      { texts: read.corpus.texts, flags: ownFlags },
      topics,
      taxonomy,
    );
    const queries = associations && {
      count: associations.queryCount,
      minF: associations.minF,
      minCo: associations.minCo,
    };
    const contents: ModelContents = {
      provenance: {
        documents: corpusSize(corpus) + corpusSize(starterCorpus),
        queries,
        heldOut: trained.heldOut,
        ...(thorough?.heldOut && { secondOpinionHeldOut: thorough.heldOut }),
      },
      taxonomy: { ...taxonomy.data, furtherIds: furtherIdsOf(taxonomy) },
      classifier: { ...withDictionary(trained.data), flags },
      secondOpinion: thorough?.secondOpinion,
      concepts,
    };
    onProgress("writing the model");
    return summarise(contents, await writeModel(options.out, contents));
  } finally {
    await workers.close();
  }
}

/** Below this many groups of documents, word vectors do most of a model's work. */
const MIN_TO_LEARN_WORDS = 1000;

function vectorUse(
  topics: readonly Topic[] | undefined,
  { leaders }: DuplicateGroups,
  taxonomy: Taxonomy,
): VectorUse {
  if (topics) return nodesOfTopics(topics, taxonomy) ? "topics" : "names";
  return leaders.length < MIN_TO_LEARN_WORDS ? "names" : "documents";
}

function checkOptions(options: BuildOptions): BuildOptions {
  const { docs, taxonomy, mapping, queries, validation, vectors, unlabelled } = options;
  requiredText("out", options.out);
  oneOf("method", options.method, METHOD_NAMES);
  oneOf("analyzer", options.analyzer, ANALYZER_NAMES);
  oneOf("engine", options.engine, ENGINE_NAMES);
  if (![undefined, true, false].includes(options.starter))
    throw invalid("starter", "true or false", options.starter);
  wholeNumber("vectorWords", options.vectorWords, 1);
  wholeNumber("minF", options.minF, 1);
  wholeNumber("minCo", options.minCo, 1);
  wholeNumber("maxPhrase", options.maxPhrase, 1, 10);
  threadCount("threads", options.threads);
  if (docs === undefined && taxonomy === undefined && !options.starter)
    throw new AdtopicError("INVALID_OPTION", "a build needs documents, a taxonomy or both");
  const inputs = [docs, taxonomy, mapping, queries, validation, vectors, unlabelled].flatMap(listOf<unknown>);
  checkWritable(options.out, inputs);
  return options;
}

function checkTrainable(method: MethodName, corpus: Corpus, taxonomy: Taxonomy): void {
  if (taxonomy.size === 0)
    throw new AdtopicError("BAD_INPUT", "there are no labelled documents to learn from");
  if (!TRAINERS[method].isZeroShot && corpusSize(corpus) < 2) {
    throw new AdtopicError(
      "BAD_INPUT",
      `the ${method} method needs two documents or more, as tf-idf is 0 in one; the auto method needs none`,
    );
  }
}
