// Finds near-duplicates, such as one product in several colours, by a prefix-filtered weighted Jaccard join.
import { crc32 } from "node:zlib";
import { appendTo, range } from "../../arrays.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import { type TextBatch, textStart } from "../../text/text-batch.js";
import { type Corpus, corpusSize } from "./corpus.js";
import { type Signature, Signatures } from "./signatures.js";

/** Refitted by bench/fit/near-duplicates.ts. */
export const NEAR_DUPLICATES = { minJaccard: 0.7 };
/** A variant may have this many heavy words of its own, as a flavour or a SKU is. */
const MAX_OWN_WORDS = 2;
/** With one word of its own, it need share no rare word if it shares this many. */
const MIN_SHARED_WORDS = 5;
/** Two short texts of a category are often alike by chance, so a smaller group must share most of its words. */
const MIN_VARIANTS = 4;
const MIN_SHARE_IN_SMALL_GROUP = 0.6;
/** A word's posting list is read back this far at most, which keeps the join linear. */
const MAX_POSTINGS = 32;

/** A corpus's groups of near-duplicates. Neither they nor their order depend on the order of the documents. */
export interface DuplicateGroups {
  /** One document of each group. */
  readonly leaders: readonly number[];
  /** Each document's group, as an index into `leaders`. */
  readonly groupOf: Uint32Array;
}

/**
 * Leader clustering: a document joins the most similar leader, or else becomes one. Unlike single linkage, it cannot
 * chain unlike documents together. Only documents of one category are compared, as only they give each other's label
 * away; copies of a text are one group whatever their labels.
 */
export function groupNearDuplicates(corpus: Corpus): DuplicateGroups {
  const { byCategory, originalOf } = distinctTexts(corpus);
  const signatures = new Signatures(corpus.texts, byCategory);
  const leaders: number[] = [];
  const groupOf = new Uint32Array(corpusSize(corpus));
  for (const documents of byCategory) {
    const postings = new Map<number, Signature[]>();
    const members = new Map<Signature, Signature[]>();
    for (const signature of signatures.of(documents)) {
      const prefix = prefixOf(signature);
      const leader = nearestLeader(signature, prefix, postings);
      appendTo(members, leader ?? signature, signature);
      if (!leader) for (const word of prefix) appendTo(postings, word, signature);
    }
    for (const [leader, group] of members) {
      const own = leaders.push(leader.document) - 1;
      for (const member of group) {
        const stays = member === leader || group.length >= MIN_VARIANTS || isClose(member, leader);
        groupOf[member.document] = stays ? own : leaders.push(member.document) - 1;
      }
    }
  }
  return { leaders, groupOf: originalOf.map((original) => groupOf[original]) };
}

export function hashText(texts: TextBatch, document: number): number {
  return crc32(texts.bytes.subarray(textStart(texts, document), texts.ends[document] + 1));
}

/** The first copy of each text, listed under its first label in order of hash, and each document's first copy. */
function distinctTexts({ texts, labels }: Corpus): { byCategory: number[][]; originalOf: Uint32Array } {
  const lengthOf = (document: number): number => texts.ends[document] - textStart(texts, document);
  const hashes = texts.ends.map((_, document) => hashText(texts, document));
  const lists = new Map<number, number[]>();
  for (const document of hashes.keys()) appendTo(lists, labels.columns[labels.offsets[document]], document);

  const originals = PairTable.withRoom(hashes.length);
  const originalOf = Uint32Array.from(hashes.keys());
  const isOriginal = (document: number): boolean => {
    const original = originals.get(hashes[document] | 0, lengthOf(document));
    if (original === ABSENT) originals.set(hashes[document] | 0, lengthOf(document), document);
    else originalOf[document] = original;
    return original === ABSENT;
  };
  const byCategory = range(labels.columnCount).map((node) =>
    (lists.get(node) ?? []).filter(isOriginal).sort((left, right) => hashes[left] - hashes[right]),
  );
  return { byCategory, originalOf };
}

/** The heaviest words, until the rest weigh too little to reach `minJaccard`. Similar signatures and variants share one. */
function prefixOf({ words, weights, total }: Signature): number[] {
  let length = 0;
  for (let rest = total; length < words.length && rest >= NEAR_DUPLICATES.minJaccard * total; length++)
    rest -= weights[length];
  return words.slice(0, Math.max(length, MAX_OWN_WORDS + 1));
}

function nearestLeader(
  signature: Signature,
  prefix: readonly number[],
  postings: ReadonlyMap<number, readonly Signature[]>,
): Signature | undefined {
  let nearest: Signature | undefined;
  let best = 0;
  for (const word of prefix) {
    for (const leader of postings.get(word)?.slice(-MAX_POSTINGS) ?? []) {
      const similarity = weightedJaccard(signature, leader);
      if (similarity > best && (similarity > NEAR_DUPLICATES.minJaccard || isVariant(signature, leader)))
        [nearest, best] = [leader, similarity];
    }
  }
  return nearest;
}

function isClose(left: Signature, right: Signature): boolean {
  const length = Math.max(left.fullLength, right.fullLength);
  return (
    weightedJaccard(left, right) > NEAR_DUPLICATES.minJaccard &&
    sharedWords(left, right) >= MIN_SHARE_IN_SMALL_GROUP * length
  );
}

function sharedWords(left: Signature, right: Signature): number {
  return left.words.filter((word) => right.words.includes(word)).length;
}

/** Whether two documents differ in few words, however heavy, and share at least as many rare words. */
function isVariant(left: Signature, right: Signature): boolean {
  const shared = sharedWords(left, right);
  const own = Math.max(left.words.length, right.words.length) - shared;
  if (own > MAX_OWN_WORDS || shared < 2 * own) return false;
  if (own === 1 && shared >= MIN_SHARED_WORDS) return true;
  return left.rareWords.filter((word) => right.words.includes(word)).length >= own;
}

function weightedJaccard(left: Signature, right: Signature): number {
  let shared = 0;
  for (let i = 0; i < left.words.length; i++)
    if (right.words.includes(left.words[i])) shared += left.weights[i];
  return shared / (left.total + right.total - shared);
}
