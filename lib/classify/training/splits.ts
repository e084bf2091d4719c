import { crc32 } from "node:zlib";
import { range } from "../../arrays.js";
import { textStart } from "../../text/text-batch.js";
import { type Corpus, corpusSize, selectDocuments } from "./corpus.js";
import type { Split } from "./trainer.js";

/** Enough held-out documents to choose a few settings and calibrate by. */
const WANTED = 2500;
const MAX_HELD_OUT = 6000;
const FOLDS = 6;

/** One split of a large corpus, or several folds of a small one. */
export function splitCorpus(corpus: Corpus): Split[] {
  const size = corpusSize(corpus);
  const folds = Math.max(FOLDS, Math.min(Math.floor(size / WANTED), 10), Math.ceil(size / MAX_HELD_OUT));
  const { texts } = corpus;
  // By its text, so that copies of a document stay on one side.
  const foldOf = Uint32Array.from(
    texts.ends,
    (end, i) => crc32(texts.bytes.subarray(textStart(texts, i), end + 1)) % folds,
  );
  const documents = range(size);
  return range(Math.min(folds, Math.max(1, Math.round((WANTED * folds) / size))))
    .map((fold) => ({
      training: selectDocuments(
        corpus,
        documents.filter((document) => foldOf[document] !== fold),
      ),
      heldOut: selectDocuments(
        corpus,
        documents.filter((document) => foldOf[document] === fold),
      ),
    }))
    .filter(({ training, heldOut }) => corpusSize(training) > 0 && corpusSize(heldOut) > 0);
}

export function heldOutCount(splits: readonly Split[]): number {
  return splits.reduce((sum, { heldOut }) => sum + corpusSize(heldOut), 0);
}
