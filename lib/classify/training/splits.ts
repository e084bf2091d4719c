import { crc32 } from "node:zlib";
import { range } from "../../arrays.js";
import { textStart } from "../../text/text-batch.js";
import { type Corpus, corpusSize, selectDocuments } from "./corpus.js";

export interface Split {
  readonly training: Corpus;
  readonly heldOut: Corpus;
  /** Whether `training` is the whole corpus, so that no refit is needed. */
  readonly isWhole?: boolean;
}

/** Enough held-out documents to choose a few hyperparameters and calibrate on. */
const TARGET_HELD_OUT = 2500;
const MAX_HELD_OUT = 6000;
const MIN_FOLDS = 6;

/** k-fold cross-validation, with only as many of the folds as hold out about `TARGET_HELD_OUT` documents. */
export function splitCorpus(corpus: Corpus): Split[] {
  const size = corpusSize(corpus);
  const folds = Math.max(
    MIN_FOLDS,
    Math.min(Math.floor(size / TARGET_HELD_OUT), 10),
    Math.ceil(size / MAX_HELD_OUT),
  );
  const { texts } = corpus;
  // A hash of the text picks the fold, so that duplicates never leak from training into held-out.
  const foldOf = Uint32Array.from(
    texts.ends,
    (end, i) => crc32(texts.bytes.subarray(textStart(texts, i), end + 1)) % folds,
  );
  const documents = range(size);
  return range(Math.min(folds, Math.max(1, Math.round((TARGET_HELD_OUT * folds) / size))))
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
