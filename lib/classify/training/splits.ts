import { crc32 } from "node:zlib";
import { range, sumOf } from "../../arrays.js";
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

/** The validation set if there is one. Else k-fold cross-validation, on only the folds `TARGET_HELD_OUT` needs. */
export function splitCorpus(corpus: Corpus, validation?: Corpus): Split[] {
  if (validation) return [{ training: corpus, heldOut: validation, isWhole: true }];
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
  const select = (keep: (document: number) => boolean): Corpus =>
    selectDocuments(corpus, range(size).filter(keep));
  return range(Math.min(folds, Math.max(1, Math.round((TARGET_HELD_OUT * folds) / size))))
    .map((fold) => ({
      training: select((at) => foldOf[at] !== fold),
      heldOut: select((at) => foldOf[at] === fold),
    }))
    .filter(({ training, heldOut }) => corpusSize(training) > 0 && corpusSize(heldOut) > 0);
}

export function heldOutCount(splits: readonly Split[]): number {
  return sumOf(splits, ({ heldOut }) => corpusSize(heldOut));
}
