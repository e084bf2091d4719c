// Adds a second opinion to a trained classifier.
import { range, sumOf } from "../../arrays.js";
import { Classifier } from "../../classify/classifier.js";
import type { ClassifierData } from "../../classify/method.js";
import { candidateNodes, candidatesOf, doubtfulAds } from "../../classify/second-opinion/candidates.js";
import { classMeans, type HeadExample, type Prior, trainHead } from "../../classify/second-opinion/head.js";
import {
  type Combination,
  headScores,
  type SecondOpinion,
} from "../../classify/second-opinion/second-opinion.js";
import { THRESHOLDS, tuneCombination, type Validation } from "../../classify/second-opinion/tune.js";
import {
  type Corpus,
  corpusOf,
  corpusSize,
  joinCorpora,
  labelsOf,
  selectDocuments,
} from "../../classify/training/corpus.js";
import type { RankedSplit, TrainedClassifier } from "../../classify/training/model-selection.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import type { Provenance } from "../../model/contents.js";
import { Random } from "../../random.js";
import type { Vectors } from "../../sparse/int8-vectors.js";
import { truthOfNodes } from "../../taxonomy/metrics.js";
import { type TextBatch, textAt } from "../../text/text-batch.js";
import { nodesOfTopics } from "../starter/label-corpus.js";
import type { Topic } from "../starter/topics.js";
import type { Embedder } from "./embedder.js";
import { priorOf } from "./prior.js";

/** Where no documents can be held out, and the prior where some can. Refitted by bench/fit/second-opinion.ts. */
export const COMBINATIONS: Record<"topics" | "names", Combination> = {
  topics: { threshold: 0.5, fastWeight: 1, encoderWeight: 5.3, confidence: [0.51, 0.057, -0.33] },
  names: { threshold: 0.8, fastWeight: 0.72, encoderWeight: 10, confidence: [0.67, 0.03, -0.68] },
};

/** The head learns from about this many documents at most, which take some minutes to encode. */
const MAX_DOCUMENTS = 100_000;

type Context = Pick<TrainingContext, "taxonomy" | "engine" | "synonyms" | "onProgress">;
type Example = HeadExample & { readonly text: string; readonly isName: boolean };

export async function trainSecondOpinion(
  { data, rankedSplits = [] }: TrainedClassifier,
  corpus: Corpus,
  topics: readonly Topic[] | undefined,
  embedder: Embedder,
  context: Context,
): Promise<{ secondOpinion: SecondOpinion; heldOut: Provenance["secondOpinionHeldOut"] }> {
  const prior = await priorOf(context.taxonomy, topics, embedder);
  const examples = await examplesOf(corpus, data, embedder, context);
  const head = headOf(examples, prior, context);
  const defaults = COMBINATIONS[topics && nodesOfTopics(topics, context.taxonomy) ? "topics" : "names"];
  const sets: Validation[] = [];
  for (const ranked of rankedSplits) {
    const kept = new Set(stringsOf(ranked.training.texts));
    const seen = examples.filter(({ text, isName }) => isName || kept.has(text));
    const own = seen.length === examples.length ? head : headOf(seen, prior, context);
    sets.push(await validationOf(ranked, own, data, embedder, context));
  }
  const tuned = sets.length > 0 ? tuneCombination(sets, defaults) : undefined;
  return {
    secondOpinion: { ...(tuned?.combination ?? defaults), encoder: embedder.spec, head },
    heldOut: tuned && {
      documents: sumOf(sets, ({ truths }) => truths.length),
      hF: tuned.hF,
      fastHF: tuned.fastHF,
    },
  };
}

const stringsOf = (texts: TextBatch): string[] => range(texts.ends.length).map((at) => textAt(texts, at));

export function headOf(examples: readonly HeadExample[], prior: Prior, context: Context): Vectors {
  context.onProgress("training the head");
  return trainHead(examples, classMeans(examples, prior), context.taxonomy.parents);
}

/**
 * The documents, and the names of their categories. An example's rivals are the fast model's candidates, as those are
 * all that the head will have to tell apart.
 */
export async function examplesOf(
  corpus: Corpus,
  data: ClassifierData,
  embedder: Embedder,
  { taxonomy, engine, synonyms }: Context,
): Promise<Example[]> {
  const documents = withinLimit(corpus);
  const names = [...new Set(documents.labels.columns)].map(
    (node) => [textAt(taxonomy.data.names, node), [node]] as const,
  );
  const { texts, labels } =
    names.length > 0 ? joinCorpora([documents, corpusOf(names, taxonomy.size)]) : documents;
  const classifier = new Classifier(data, taxonomy, engine);
  const candidates = candidatesOf(classifier, texts, classifier.settings());
  classifier.close();
  const strings = stringsOf(texts);
  return (await embedder.embed(strings)).map((embedding, document) => ({
    text: strings[document],
    isName: document >= corpusSize(documents),
    embedding,
    labels: labelsOf(labels, document).flatMap((node) => synonyms?.get(node) ?? node),
    rivals: candidateNodes(candidates, document),
  }));
}

/** Past the limit, each category keeps an equal number of its documents. */
function withinLimit(corpus: Corpus): Corpus {
  if (corpusSize(corpus) <= MAX_DOCUMENTS) return corpus;
  const { offsets, columns, columnCount } = corpus.labels;
  const quota = MAX_DOCUMENTS / new Set(columns).size;
  const taken = new Uint32Array(columnCount);
  const shuffled = new Random(0).shuffle(range(corpusSize(corpus)));
  return selectDocuments(
    corpus,
    shuffled.filter((document) => taken[columns[offsets[document]]]++ < quota),
  );
}

export async function validationOf(
  { heldOut, candidates }: Omit<RankedSplit, "training">,
  head: Vectors,
  { calibration }: ClassifierData,
  embedder: Embedder,
  { taxonomy }: Pick<Context, "taxonomy">,
): Promise<Validation> {
  const doubtful = doubtfulAds(candidates, Math.max(...THRESHOLDS));
  await embedder.embed(doubtful.map((document) => textAt(heldOut.texts, document)));
  return {
    taxonomy,
    candidates,
    decoderThreshold: calibration.threshold,
    scores: new Map(doubtful.map((ad) => [ad, headScores(head, embedder.embeddings, candidates, ad)])),
    truths: range(corpusSize(heldOut)).map((ad) => truthOfNodes(taxonomy, labelsOf(heldOut.labels, ad))),
  };
}
