import { ABSENT, hashPair, PairTable } from "../../../text/pair-table.js";
import type { TextBatch } from "../../../text/text-batch.js";
import { createTokenizer, type Vocabulary } from "../../../text/vocabulary.js";

/** The pairs of neighbouring terms that occur `minCount` times or more, with their counts, commonest first. */
export function commonPairs(
  vocabulary: Vocabulary,
  texts: TextBatch,
  minCount: number,
): [number, number, number][] {
  const tokenizer = createTokenizer(vocabulary);
  const forEachPair = (visit: (first: number, second: number) => void): void => {
    for (let text = 0; text < texts.ends.length; text++) {
      const count = tokenizer.scan(texts, text);
      const { tokens } = tokenizer;
      for (let i = 1; i < count; i++)
        if (tokens[i - 1] >= 0 && tokens[i] >= 0) visit(tokens[i - 1], tokens[i]);
    }
  };

  // Most pairs are rare. A count-min sketch of one row rules those out before they are counted exactly.
  const shift = Math.min(24, Math.clz32(texts.bytes.length) + 1);
  const bounds = new Uint8ClampedArray(2 ** (32 - shift));
  forEachPair((first, second) => bounds[hashPair(first, second) >>> shift]++);

  const places = new PairTable();
  const pairs: [number, number, number][] = [];
  forEachPair((first, second) => {
    if (bounds[hashPair(first, second) >>> shift] < minCount) return;
    const place = places.get(first, second);
    if (place === ABSENT) places.set(first, second, pairs.push([first, second, 1]) - 1);
    else pairs[place][2]++;
  });
  return pairs.filter((pair) => pair[2] >= minCount).sort((left, right) => right[2] - left[2]);
}
