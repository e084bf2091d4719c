// Finds the category that each row of a mapping means, where its name and its id may disagree. Ids go stale in runs:
// a category that is added or moved shifts all those after it. So a row's neighbours in order of id are evidence too.
import { appendTo } from "../../../arrays.js";
import { compareIds, hasParentOf, haveTiers, type Named, type NameIndex, nameOf } from "./name-index.js";
import { isRenaming, nameKey, shareStem } from "./names.js";

export interface Match {
  /** The id of the category that the row means. Absent if the taxonomy lacks it, or if it is in doubt. */
  readonly id?: string;
  /** Without `id`: the id that the row most likely means, which nothing contradicts but too little confirms. */
  readonly unconfirmed?: string;
  /** Without `id`: the ids of the categories that it might mean. */
  readonly suspects: readonly string[];
  /** Without `id`: whether the ids around it are stale, so that it might mean others too. */
  readonly isAmongStale: boolean;
}

/** A row whose name leads to one category. */
interface Anchor {
  readonly id: string;
  /** That category's id minus the row's: 0 if they are the same, and NaN if they differ and are not numbers. */
  readonly shift: number;
  /** The row's place in order of id. */
  readonly at: number;
}

/** The nearest anchor before a row and the nearest after it, where there is one. */
type Neighbours = readonly [Anchor | undefined, Anchor | undefined];

/**
 * Where names are only similar, there are three signs that a row means another category than its id's: the very same
 * name, and the same shift in the anchor before it and in the one after it. One puts the id in doubt; this many override it.
 */
const FULL_SUPPORT = 2;
/** The most ids that a mapping may skip between two anchors that confirm the rows between them. */
const MAX_SKIPPED = 2;

/**
 * Gives a match for each row. If the rows and the taxonomy have the `sameWording`, a name decides, and one that the
 * taxonomy lacks must be a renaming of its category's. A row that its name does not place needs its neighbours to agree
 * on a shift. In another wording, a stale id can look right, so a clear name or close neighbours must confirm each match.
 */
export function matchRows(rows: readonly Named[], index: NameIndex, sameWording: boolean): Match[] {
  const keyOf = ({ id, path }: Named): string => JSON.stringify([id, path]);
  const distinct = new Map(rows.map((row) => [keyOf(row), row]));
  const sorted = [...distinct.values()].sort((left, right) => compareIds(left.id, right.id));
  const hasTiers = haveTiers(sorted);
  const candidates = sorted.map((row) => (sameWording ? index.namesakes(row) : index.similar(row, hasTiers)));
  const proposed = withoutConflicts(
    sorted,
    sorted.map((row, at) => anchorOf(row, at, candidates[at], sameWording)),
  );
  const moves = proposed.filter((anchor) => anchor && anchor.shift !== 0).length;
  const isMostlyStale = moves > 1 + proposed.filter((anchor) => anchor?.shift === 0).length;
  const support = neighbours(proposed).map((around, at) => {
    const anchor = proposed[at];
    if (!anchor) return 0;
    if (sameWording || (anchor.shift === 0 && !isMostlyStale)) return FULL_SUPPORT;
    const isSameName = nameKey(nameOf(sorted[at])) === nameKey(nameOf(candidates[at][0]));
    return +isSameName + shiftsOf(around).filter((shift) => shift === anchor.shift).length;
  });
  const anchors = proposed.map((anchor, at) => (support[at] > 0 || isMostlyStale ? anchor : undefined));
  const anchored = proposed.map((anchor, at) => (support[at] >= FULL_SUPPORT ? anchor?.id : undefined));
  const taken = new Set(anchored);

  function byNeighbours(row: Named, shifts: readonly number[]): string | undefined {
    const isAgreed = shifts.every((shift) => shift === 0)
      ? sameWording || !isMostlyStale
      : shifts.length === 2 && shifts[0] === shifts[1];
    if (!isAgreed) return undefined;
    const id = shifted(row.id, shifts[0] ?? 0);
    const isNamed = (category: Named): boolean => {
      const names = [nameOf(row), nameOf(category)] as const;
      if (id === row.id && (!sameWording || row.path.length === 0)) return true;
      return sameWording ? isRenaming(...names) : shareStem(...names);
    };
    return (id === row.id || !taken.has(id)) && index.withId(id).some(isNamed) ? id : undefined;
  }

  /** Whether the rows from one anchor to the next, or to an end of the taxonomy, leave a row no other place. */
  function isEnclosed(at: number, id: string, [before, after]: Neighbours): boolean {
    const skippedUpTo = (row: number, category: string): number => index.rankOf(category) - row;
    const first = before ? skippedUpTo(before.at, before.id) : 0;
    const last = after ? skippedUpTo(after.at, after.id) : index.ids.length - sorted.length;
    const own = skippedUpTo(at, id);
    return Math.abs(own - first) + Math.abs(last - own) <= MAX_SKIPPED;
  }

  const matches = new Map<string, Match>();
  for (const [at, around] of neighbours(anchors).entries()) {
    const [row, shifts] = [sorted[at], shiftsOf(around)];
    const likely = anchors[at] ? anchored[at] : byNeighbours(row, shifts);
    const isConfirmed = (id: string): boolean =>
      sameWording ||
      row.path.length === 0 ||
      isEnclosed(at, id, around) ||
      index.fitsClearly(row, id, hasTiers);
    const [id, unconfirmed] = likely && isConfirmed(likely) ? [likely] : [undefined, likely];
    const suspects = id ? [] : [...index.withId(row.id), ...candidates[at]].map((category) => category.id);
    matches.set(keyOf(row), {
      id,
      unconfirmed,
      suspects,
      isAmongStale: !id && shifts.some((shift) => shift !== 0),
    });
  }
  return rows.map((row) => matches.get(keyOf(row)) as Match);
}

function anchorOf(
  row: Named,
  at: number,
  candidates: readonly Named[],
  sameWording: boolean,
): Anchor | undefined {
  const last = candidates.at(-1);
  const isOne = candidates.every(({ id, path }) => id === last?.id || path === last?.path);
  if (!last || !isOne) return undefined;
  if (candidates.some(({ id }) => id === row.id)) return { id: row.id, shift: 0, at };
  if (sameWording && !hasParentOf(row, last)) return undefined;
  return { id: last.id, shift: Number(last.id) - Number(row.id), at };
}

/** Where rows with different ids lead to one category, only a row that has its id stays an anchor. */
function withoutConflicts(
  rows: readonly Named[],
  anchors: readonly (Anchor | undefined)[],
): (Anchor | undefined)[] {
  const claims = new Map<string, string[]>();
  for (const [at, anchor] of anchors.entries()) if (anchor) appendTo(claims, anchor.id, rows[at].id);
  // The rows are in order of id.
  const isContested = (ids: readonly string[] = []): boolean => ids[0] !== ids.at(-1);
  return anchors.map((anchor) =>
    anchor && (anchor.shift === 0 || !isContested(claims.get(anchor.id))) ? anchor : undefined,
  );
}

function neighbours(anchors: readonly (Anchor | undefined)[]): Neighbours[] {
  const after = previousAnchors(anchors.toReversed()).reverse();
  return previousAnchors(anchors).map((before, at) => [before, after[at]]);
}

function shiftsOf(around: Neighbours): number[] {
  return around.flatMap((anchor) => anchor?.shift ?? []);
}

function previousAnchors(anchors: readonly (Anchor | undefined)[]): (Anchor | undefined)[] {
  let latest: Anchor | undefined;
  return anchors.map((anchor) => {
    const previous = latest;
    latest = anchor ?? latest;
    return previous;
  });
}

function shifted(id: string, shift: number): string {
  return shift === 0 ? id : String(Number(id) + shift);
}
