// What the fast model hands to the second opinion: each ad's best classes, and how sure it is of the first.
import type { Hits } from "../../engine/engine.js";
import { FIELD_SEPARATOR, type TextBatch, textAt, URL_FIELD } from "../../text/text-batch.js";
import type { Classifier, Evidence } from "../classifier.js";
import type { Settings } from "../options.js";
import { RERANKED, TreeSoftmax } from "../tree-softmax.js";

/** The hits' scores are logits: the model's temperature is in them. */
export interface Candidates extends Evidence {
  readonly texts: TextBatch;
  /** Each column's class. */
  readonly nodes: Uint32Array;
  /** How many slots each ad has in the hits. */
  readonly top: number;
  /** 1 for each ad that the fast model gives a category. */
  readonly isAnswered: Int32Array;
  /** The probability of each ad's best class, or 1 if the encoder is not to be asked whatever that is. */
  readonly certainties: Float64Array;
}

export function candidatesOf(classifier: Classifier, texts: TextBatch, settings: Settings): Candidates {
  const { taxonomy, scorer, data } = classifier;
  const top = Math.max(RERANKED, settings.top + 1);
  const evidence = classifier.evidence(texts, settings, top);
  const { hits } = evidence;
  for (let at = 0; at < hits.scores.length; at++) hits.scores[at] *= data.calibration.inverseTemperature;
  const { found } = classifier.predict(texts, {
    ...settings,
    top: 1,
    minConfidence: 0,
    explain: false,
  });
  const softmax = new TreeSoftmax(taxonomy, scorer.nodes, 1);
  // The head is trained on English, so a translated ad keeps its answer.
  const certainties = Float64Array.from(found, (isAnswered, ad) => {
    if (!isAnswered || evidence.translated[ad] || !isSentence(textAt(texts, ad))) return 1;
    softmax.load(hits, ad * top, hits.found[ad]);
    return softmax.probabilityOf(hits.scores[ad * top]);
  });
  return { ...evidence, texts, nodes: scorer.nodes, top, isAnswered: found, certainties };
}

/** The ads that go through the encoder. */
export function doubtfulAds({ certainties }: Candidates, threshold: number): number[] {
  return [...certainties.keys()].filter((ad) => certainties[ad] < threshold);
}

/** The nodes of an ad's hits, best first. */
export function candidateNodes({ hits, nodes, top }: Candidates, ad: number): number[] {
  const columns = hits.columns.subarray(ad * top, ad * top + hits.found[ad]);
  return Array.from(columns, (column) => nodes[column]);
}

export function logitsOf({ found, scores }: Hits, top: number, ad: number): Float32Array {
  return scores.subarray(ad * top, ad * top + found[ad]);
}

/** On a lone word or a host name, a sentence encoder does more harm than good. */
function isSentence(text: string): boolean {
  return /[^!-~]/.test(text.split(FIELD_SEPARATOR, URL_FIELD).join(" ").trim());
}

/** An ad as the encoder reads it. */
export function sentenceOf(text: string): string {
  const fields = text.split(FIELD_SEPARATOR);
  if (fields[URL_FIELD]) fields[URL_FIELD] = fields[URL_FIELD].replace(/^(\w+:\/\/)?(www\.)?/i, "");
  return fields.filter(Boolean).join(". ");
}
