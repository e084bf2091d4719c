import { inputError, lineError, type ReadOptions, withInput } from "../bytes/input.js";
import { readLines } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";

export interface WordVector {
  word: string;
  vector: Float32Array;
}

/** Streams the text formats of GloVe, and of fastText and word2vec, which start with `count dimensions`. */
export function readWordVectors(source: Source, options: ReadOptions = {}): AsyncIterable<WordVector> {
  return withInput(source, options, async function* (input) {
    if (input.kind === "xlsx" || input.kind === "tar") throw inputError(input, "is not a text file");
    let dimensions = 0;
    for await (const lines of readLines(input)) {
      for (const { text, line } of lines) {
        // Not `\s`: a word may be a no-break space.
        const parts = text.trimEnd().split(text.includes("\t") ? /[ \t]/ : " ");
        if (dimensions === 0 && /^\s*\d+\s+[1-9]\d*\s*$/.test(text)) {
          dimensions = Number(parts.at(-1));
          continue;
        }
        dimensions ||= parts.length - 1;
        // A few of GloVe's words hold spaces, so the numbers are counted from the end.
        const start = parts.length - dimensions;
        const vector = new Float32Array(start > 0 ? dimensions : 0);
        for (let i = 0; i < vector.length; i++)
          vector[i] = parts[start + i] === "" ? Number.NaN : Number(parts[start + i]);
        const hasSpareNumber = start > 1 && /^-?\d*\.\d+(e-?\d+)?$/.test(parts[start - 1]);
        if (vector.length === 0 || hasSpareNumber || !vector.every(Number.isFinite)) {
          const numbers = dimensions > 0 ? `${dimensions} numbers` : "numbers";
          const problem = `expected a word and ${numbers}, as in the text files of GloVe and fastText`;
          throw lineError(input, line, problem);
        }
        // Copied, as a V8 substring would keep the whole block's string in memory.
        yield { word: Buffer.from(parts.slice(0, start).join(" ")).toString(), vector };
      }
    }
  });
}
