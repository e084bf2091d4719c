import type { Classifier } from "../classify/classifier.js";
import { CONTENDERS } from "../classify/decoder.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { sliceTexts, type TextBatch } from "../text/text-batch.js";

/** Where a text lies in the taxonomy. */
export interface Place {
  /** The category that decoding settles on, or `ROOT` for a text with no known word. */
  answer: number;
  /** The calibrated chance that the answer's top level is right. */
  confidence: number;
  /** How many categories contend for the text. They come likeliest first, with their probabilities. */
  count: number;
  readonly nodes: Uint32Array;
  readonly shares: Float64Array;
}

const MIN_SHARE = 0.02;
const CHUNK = 4096;

/** Classifies texts, and keeps the doubt that a single answer would lose. */
export class Placer {
  private readonly latest: Place = {
    answer: ROOT,
    confidence: 0,
    count: 0,
    nodes: new Uint32Array(CONTENDERS),
    shares: new Float64Array(CONTENDERS),
  };

  constructor(private readonly classifier: Classifier) {}

  /** Visits the texts in order. Each place overwrites the one before. */
  place(texts: TextBatch, visit: (text: number, place: Readonly<Place>) => void): void {
    const { classifier, latest } = this;
    const { decoder, scorer, taxonomy, data } = classifier;
    for (let from = 0; from < texts.ends.length; from += CHUNK) {
      const hits = classifier.contenders(sliceTexts(texts, from, from + CHUNK), data.expansion);
      hits.found.forEach((found, slot) => {
        const first = slot * CONTENDERS;
        if (found > 0) decoder.weigh(hits, first, found);
        latest.answer = found > 0 ? decoder.answer() : ROOT;
        latest.confidence =
          found > 0 ? decoder.confidence(decoder.mass(taxonomy.lineage(latest.answer)[0])) : 0;
        for (latest.count = 0; latest.count < found; latest.count++) {
          const share = decoder.share(hits.scores[first + latest.count]);
          if (share < MIN_SHARE) break;
          latest.nodes[latest.count] = scorer.nodes[hits.columns[first + latest.count]];
          latest.shares[latest.count] = share;
        }
        visit(from + slot, latest);
      });
    }
  }
}
