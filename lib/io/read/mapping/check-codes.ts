// Checks the codes that a mapping gives against the names beside them.

import { appendTo } from "../../../arrays.js";
import { AD_PRODUCT_2 } from "../../../taxonomy/cattax.js";
import { readTopics } from "../taxonomy/starter-topics.js";
import { matchRows } from "./match-rows.js";
import { haveTiers, type Named, NameIndex, nameOf } from "./name-index.js";
import { isRenaming, nameKey } from "./names.js";

/** The starter's topics, in their own wording, under their ids in IAB Ad Product 2.0, and `others` that have other ids. */
export function iabIndex(others: readonly Named[]): NameIndex {
  const topics = readTopics().map(({ codes, path }) => ({ id: codes[AD_PRODUCT_2], path }));
  const ids = new Set(topics.map(({ id }) => id));
  return new NameIndex([...topics, ...others.filter(({ id }) => !ids.has(id))]);
}

/** The codes of one column that the column's other rows, or the starter's topics, contradict. */
export function doubtfulCodes(scheme: string, all: readonly Named[]): Set<Named> {
  const codes = all.filter(({ path }) => path.length > 0);
  const pathKey = ({ path }: Named): string => path.map(nameKey).join("\n");
  const byId = commonest(codes, ({ id }) => id, pathKey);
  const byPath = commonest(codes, pathKey, ({ id }) => id);
  // Without tiers, two categories may well share a name.
  const hasTiers = haveTiers(codes);
  const doubtful = codes.filter(
    (code) =>
      !byId(code).every((usual) => isOnPath(code, usual)) ||
      (hasTiers && !byPath(code).some(({ id }) => id === code.id)),
  );
  if (scheme !== AD_PRODUCT_2 || codes.length === 0) return new Set(doubtful);
  const matches = matchRows(codes, iabIndex(codes), false);
  return new Set([
    ...doubtful,
    ...codes.filter(({ id }, at) => (matches[at].id ?? matches[at].unconfirmed) !== id),
  ]);
}

/** Whether two names for an id agree, or one is the other's ancestor, which makes the id at worst too broad or narrow. */
function isOnPath(left: Named, right: Named): boolean {
  const isIn = (code: Named, { path }: Named): boolean => path.some((name) => isRenaming(name, nameOf(code)));
  return isIn(left, right) || isIn(right, left);
}

/** A function that gives, of the codes that have a code's key, one with the commonest value, and one with any as common. */
function commonest(
  codes: readonly Named[],
  keyOf: (code: Named) => string,
  otherOf: (code: Named) => string,
): (code: Named) => Named[] {
  const groups = groupBy(codes, keyOf);
  const modes = new Map<string, Named[]>();
  for (const [key, group] of groups) {
    const lists = [...groupBy(group, otherOf).values()].sort((left, right) => right.length - left.length);
    modes.set(
      key,
      lists.filter(({ length }) => length === lists[0].length).map(([first]) => first),
    );
  }
  return (code) => modes.get(keyOf(code)) ?? [];
}

function groupBy(codes: readonly Named[], keyOf: (code: Named) => string): Map<string, Named[]> {
  const groups = new Map<string, Named[]>();
  for (const code of codes) appendTo(groups, keyOf(code), code);
  return groups;
}
