// A posting is a document's number and, in its two low bits, the phrase's greatest prominence there.

/** In the same context as in an earlier document, as in a sentence that a shop pastes into all its pages. */
export const DUPLICATED = 0;
/** In the description only, where there is a title. */
export const BELOW_TITLE = 1;
/** In a document that has no title. */
export const UNTITLED = 2;
/** In the title, or a whole line or item of a list. */
export const PROMINENT = 3;

/** What a mention of each prominence counts for. Set by judgment. */
const WEIGHTS = [0.1, 0.5, 1, 2];

export function postingOf(document: number, prominence: number): number {
  return 4 * document + prominence;
}

export function documentOf(posting: number): number {
  return posting >>> 2;
}

export function postingWeight(posting: number): number {
  return WEIGHTS[posting & 3];
}

export function isProminent(posting: number): boolean {
  return (posting & 3) === PROMINENT;
}

export function intersection(left: Uint32Array, right: Uint32Array): Uint32Array {
  let at = 0;
  return left.filter((posting) => {
    while (at < right.length && documentOf(right[at]) < documentOf(posting)) at++;
    return at < right.length && documentOf(right[at]) === documentOf(posting);
  });
}

/** A document that is in both keeps its greater prominence. */
export function union(left: Uint32Array, right: Uint32Array): Uint32Array {
  const all = new Uint32Array(left.length + right.length);
  all.set(left);
  all.set(right, left.length);
  return all
    .sort()
    .filter((posting, i) => i + 1 === all.length || documentOf(all[i + 1]) !== documentOf(posting));
}
