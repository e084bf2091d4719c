// A sentence encoder's second opinion on the ads that the fast model doubts. It reranks that model's best classes by
//   logit = fast weight · the fast logit + encoder weight · (the class's vector · the ad's embedding),
// which is a product of the two experts.
import { range } from "../../arrays.js";
import type { EncoderSpec } from "../../encoder/spec.js";
import type { Hits } from "../../engine/engine.js";
import { dotVector, type Vectors } from "../../sparse/int8-vectors.js";
import { Queries } from "../../sparse/queries.js";
import { type TextBatch, textAt } from "../../text/text-batch.js";
import type { Classifier } from "../classifier.js";
import { type Calibration, Decoder } from "../decoder.js";
import { explain } from "../explain.js";
import type { Settings } from "../options.js";
import type { Predictions } from "../predictions.js";
import { RERANKED } from "../tree-softmax.js";
import {
  type Candidates,
  candidateNodes,
  candidatesOf,
  doubtfulAds,
  logitsOf,
  sentenceOf,
} from "./candidates.js";

/** When the encoder is asked, and how the two opinions become one. */
export interface Combination {
  /** An ad is doubtful if the probability of its best class is below this. At 0 none is. */
  readonly threshold: number;
  readonly fastWeight: number;
  readonly encoderWeight: number;
  /** Platt scaling of the combined probability, as in `Calibration`. */
  readonly confidence: readonly number[];
}

/** A second opinion as a model file holds it. */
export interface SecondOpinion extends Combination {
  readonly encoder: EncoderSpec;
  /** The linear head: a vector for each node of the taxonomy. */
  readonly head: Vectors;
}

/** By `sentenceOf` each text. */
export type Embeddings = ReadonlyMap<string, Float32Array>;

/** The sentences whose embeddings `predictThoroughly` needs for these texts. */
export function doubtfulSentences(
  classifier: Classifier,
  { threshold }: Combination,
  texts: TextBatch,
  settings: Settings,
): string[] {
  const ads = doubtfulAds(candidatesOf(classifier, texts, settings), threshold);
  return [...new Set(ads.map((ad) => sentenceOf(textAt(texts, ad))))];
}

/** The fast model's predictions, with those of the doubtful ads made again. */
export function predictThoroughly(
  classifier: Classifier,
  opinion: SecondOpinion,
  embeddings: Embeddings,
  texts: TextBatch,
  settings: Settings,
): Predictions {
  const predictions = classifier.predict(texts, { ...settings, explain: false });
  const candidates = candidatesOf(classifier, texts, settings);
  const { hits, top, nodes, doubts, shifts } = candidates;
  const decoder = new Decoder(
    classifier.taxonomy,
    nodes,
    calibrationOf(opinion, classifier.data.calibration),
  );
  predictions.secondOpinions = new Uint8Array(predictions.count);
  for (const ad of doubtfulAds(candidates, opinion.threshold)) {
    rerank(hits, candidates, ad, headScores(opinion.head, embeddings, candidates, ad), opinion);
    const first = ad * top;
    const end = first + hits.found[ad];
    decoder.predict(hits, first, end, doubts[ad], shifts[ad], settings.minConfidence, predictions, ad);
    predictions.secondOpinions[ad] = 1;
  }
  if (settings.explain)
    predictions.explanations = explain(classifier, texts, predictions, settings, new Queries());
  return predictions;
}

/** The two weights stand for a temperature. */
export function calibrationOf(
  { confidence }: Combination,
  { threshold }: Pick<Calibration, "threshold">,
): Calibration {
  return { inverseTemperature: 1, threshold, confidence };
}

/** An embedding of n words counts n / (n + this), as on a few words the fast model's own vectors do as well. */
const HALF_WEIGHT_WORDS = 2;

/** The head's score for each of an ad's candidates. */
export function headScores(
  head: Vectors,
  embeddings: Embeddings,
  candidates: Candidates,
  ad: number,
): number[] {
  const sentence = sentenceOf(textAt(candidates.texts, ad));
  const embedding = embeddings.get(sentence) as Float32Array;
  const words = sentence.split(/\s+/).length;
  const share = words / (words + HALF_WEIGHT_WORDS);
  return candidateNodes(candidates, ad).map((node) => share * dotVector(embedding, head, node));
}

/** Writes an ad's candidates to its slots of `out`, in the order of their combined logits. */
export function rerank(
  out: Hits,
  { hits, top }: Candidates,
  ad: number,
  scores: readonly number[],
  { fastWeight, encoderWeight }: Combination,
): void {
  const logits = Array.from(
    logitsOf(hits, top, ad),
    (logit, at) => fastWeight * logit + encoderWeight * scores[at],
  );
  // Further candidates stay last, so that the best does not depend on how many were asked for.
  const lowest = Math.min(...logits.slice(0, RERANKED));
  for (let at = RERANKED; at < logits.length; at++) logits[at] = Math.min(logits[at], lowest);
  const order = range(logits.length).sort((left, right) => logits[right] - logits[left]);
  const first = ad * top;
  out.columns.set(
    order.map((at) => hits.columns[first + at]),
    first,
  );
  out.scores.set(
    order.map((at) => logits[at]),
    first,
  );
}
