import { range, sumOf } from "../../arrays.js";
import { type Corpus, corpusSize, selectDocuments } from "./corpus.js";
import { type DuplicateGroups, groupNearDuplicates, hashText } from "./near-duplicates.js";

export interface Split {
  readonly training: Corpus;
  readonly heldOut: Corpus;
  /** Whether `training` is the whole corpus, so that no refit is needed. */
  readonly isWhole?: boolean;
  /** Whether `training` lacks so little of it that a partial refit stands in for a full one. */
  readonly isNearlyWhole?: boolean;
}

/** Enough held-out documents to choose a few hyperparameters and calibrate on. */
const TARGET_HELD_OUT = 2500;
const MAX_HELD_OUT = 6000;
const MIN_FOLDS = 6;
/** Several folds are used only while their number times the corpus's size is within this. */
const MAX_DOCUMENTS_IN_FOLDS = 200_000;
const MAX_SHARE_FOR_PARTIAL_REFIT = 0.01;

export function validationSplit(corpus: Corpus, validation: Corpus): Split[] {
  return [{ training: corpus, heldOut: validation, isWhole: true }];
}

/**
 * Group k-fold cross-validation, on only the folds that `TARGET_HELD_OUT` needs. A fold's groups leave the
 * training set whole, and one document of each is held out, since its near-duplicates are no further evidence. There
 * is no split if there are fewer groups than folds.
 */
export function splitCorpus(
  corpus: Corpus,
  { leaders, groupOf }: DuplicateGroups = groupNearDuplicates(corpus),
): Split[] {
  const [size, groups] = [corpusSize(corpus), leaders.length];
  if (groups < MIN_FOLDS) return [];
  const folds = Math.max(
    MIN_FOLDS,
    Math.min(Math.floor(groups / TARGET_HELD_OUT), 10),
    Math.ceil(groups / MAX_HELD_OUT),
  );
  const needed = Math.round((TARGET_HELD_OUT * folds) / groups);
  const affordable = Math.floor(MAX_DOCUMENTS_IN_FOLDS / size);
  // A hash of its leader picks a group's fold, so documents that are added to a corpus do not reshuffle the others.
  const foldOf = leaders.map((leader) => hashText(corpus.texts, leader) % folds);
  return range(Math.max(1, Math.min(folds, needed, affordable))).flatMap((fold) => {
    const kept = range(size).filter((document) => foldOf[groupOf[document]] !== fold);
    const heldOut = leaders.filter((_, group) => foldOf[group] === fold);
    if (kept.length === 0 || heldOut.length === 0) return [];
    return {
      training: selectDocuments(corpus, kept),
      heldOut: selectDocuments(corpus, heldOut),
      isNearlyWhole: size - kept.length < MAX_SHARE_FOR_PARTIAL_REFIT * kept.length,
    };
  });
}

export function heldOutCount(splits: readonly Split[]): number {
  return sumOf(splits, ({ heldOut }) => corpusSize(heldOut));
}
