import { PATH_SEPARATOR, type TaxonomySource } from "../../../taxonomy/category.js";
import { AD_PRODUCT_2 } from "../../../taxonomy/cattax.js";
import { inputError, quote } from "../../bytes/input.js";
import { iabIndex } from "./check-codes.js";
import { type Match, matchRows } from "./match-rows.js";
import { type Named, NameIndex, nameOf } from "./name-index.js";
import { nameKey } from "./names.js";
import type { Codes, Mapping, MappingRow } from "./read-mapping.js";

type Listed = TaxonomySource["categories"][number];

/** The share of the rows for which a column must give a distinct name of the taxonomy to be taken for the names. */
const MIN_SHARE_FOR_UNLABELLED_NAMES = 0.8;
const REWORDED_ADVICE =
  ". The taxonomy words its names differently: give the file that the mapping was made for, such as IAB's, " +
  "as --taxonomy, or remove the names if you are sure of the ids";

/**
 * Adds a mapping's codes to the categories. They are matched by their code in the mapping's source scheme, or else by
 * their id, and any names override those. One that the mapping skips takes the codes of its nearest mapped ancestor,
 * but one that a row in doubt may have meant takes none.
 */
export function applyMapping<T extends TaxonomySource>(taxonomy: T, mapping: Mapping): T {
  const { scheme, categories } = taxonomy;
  const { from } = mapping;
  const byCode =
    from !== undefined && from !== scheme && categories.some((category) => category.codes?.[from]);
  const idOf = ({ id, path, codes }: Listed): string | undefined =>
    byCode ? codes?.[from] : (id ?? path.join(PATH_SEPARATOR));
  const known = categories.flatMap((category) => {
    const id = idOf(category);
    return id === undefined ? [] : { id, path: category.path };
  });
  const index = byCode && from === AD_PRODUCT_2 ? iabIndex(known) : new NameIndex(known);
  const rows = namedRows(mapping, index);
  const sameWording = !byCode && hasSameWording(mapping, rows, index, scheme);
  const codes = codesById(mapping, rows, matchRows(rows, index, sameWording), known, sameWording);

  const byPath = new Map<string, Codes>();
  for (const { id, path } of known) {
    const found = codes.get(id);
    if (found) byPath.set(path.join(PATH_SEPARATOR), found);
  }
  if (![...byPath.values()].some((found) => Object.values(found).some(Boolean)))
    throw inputError(mapping, "gives a code to none of the taxonomy's categories");
  return {
    ...taxonomy,
    categories: categories.map((category) => {
      const along = category.path.map((_, depth) =>
        byPath.get(category.path.slice(0, depth + 1).join(PATH_SEPARATOR)),
      );
      const inherited = Object.entries<string>(Object.assign({}, ...along)).filter(([, code]) => code);
      return inherited.length > 0
        ? { ...category, codes: { ...Object.fromEntries(inherited), ...category.codes } }
        : category;
    }),
  };
}

/** The rows with their names. If the header did not say which those are, they are any that the taxonomy has. */
function namedRows({ rows }: Mapping, index: NameIndex): readonly MappingRow[] {
  for (const at of rows[0].possiblePaths.keys()) {
    const named = rows.map((row) => ({ ...row, path: row.possiblePaths[at] ?? [] }));
    const relevant = relevantRows(named, index);
    const found = relevant.filter((row) => index.hasName(row)).map(({ path }) => path.map(nameKey).join());
    const ids = new Set(relevant.map(({ id }) => id));
    if (new Set(found).size > MIN_SHARE_FOR_UNLABELLED_NAMES * ids.size) return named;
  }
  return rows;
}

function relevantRows(rows: readonly Named[], index: NameIndex): Named[] {
  return rows.filter((row) => index.withId(row.id).length > 0 || index.hasName(row));
}

/** Whether the taxonomy has most of the rows' names. It refuses a mapping that was made for another taxonomy. */
function hasSameWording(
  mapping: Mapping,
  rows: readonly Named[],
  index: NameIndex,
  scheme?: string,
): boolean {
  const named = relevantRows(rows, index).filter(({ path }) => path.length > 0);
  const found = named.filter((row) => index.hasName(row));
  const agreeing = found.filter((row) => index.namesakes(row).some(({ id }) => id === row.id)).length;
  const { from } = mapping;
  if (from && scheme && from !== scheme && 2 * agreeing <= named.length)
    throw inputError(mapping, `maps the ids of ${from}, but the taxonomy is ${scheme}`);
  const listed = rows.filter(({ id }) => index.withId(id).length > 0);
  if (listed.length === 0) throw inputError(mapping, "maps none of the taxonomy's ids");
  if (2 * found.length >= named.length) return true;
  const isSimilar = (row: Named): boolean => index.similar(row).some(({ id }) => id === row.id);
  if (2 * agreeing > found.length || 2 * named.filter(isSimilar).length > named.length) return false;
  const [row] = named.filter((other) => !index.hasName(other));
  throw inputError(
    mapping,
    `seems made for another taxonomy: it calls the id ${row.id} ${quote(nameOf(row))}, not ` +
      `${quote(nameOf(index.withId(row.id)[0]))}; without its names it would be matched by id alone`,
  );
}

/** Each category's codes from the first row that gives them, and a notice of the rows that were not taken as given. */
function codesById(
  mapping: Mapping,
  rows: readonly MappingRow[],
  matches: readonly Match[],
  known: readonly Named[],
  sameWording: boolean,
): Map<string, Codes> {
  const codes = new Map<string, Codes>();
  const [moved, doubtful]: MappingRow[][] = [[], []];
  const inDoubt = new Set<string>();
  let isAnyInDoubt = false;
  let conflicts = 0;
  for (const [at, row] of rows.entries()) {
    const { id, suspects, isAmongStale } = matches[at];
    const given = Object.entries(row.codes);
    if (id !== undefined) {
      const earlier = codes.get(id);
      if (given.some(([scheme, code]) => code && (earlier?.[scheme] ?? code) !== code)) conflicts++;
      codes.set(id, { ...row.codes, ...earlier });
      if (id !== row.id && given.length > 0) moved.push(row);
    } else if (given.length > 0 && (suspects.length > 0 || isAmongStale)) {
      doubtful.push(row);
      for (const suspect of suspects) inDoubt.add(suspect);
      isAnyInDoubt ||= isAmongStale;
    }
  }
  // A row among stale ids may mean any category that no other row does, down to the depth that the mapping reaches.
  const depth = known.reduce((most, { id, path }) => (codes.has(id) ? Math.max(most, path.length) : most), 0);
  const none = Object.fromEntries(mapping.schemes.map((scheme) => [scheme, undefined]));
  for (const { id, path } of known)
    if (!codes.has(id) && (inDoubt.has(id) || (isAnyInDoubt && path.length <= depth))) codes.set(id, none);

  const report = (listed: readonly MappingRow[], what: string, advice = ""): void => {
    if (listed.length === 0) return;
    const [first] = listed;
    mapping.notice(`${listed.length} of its rows ${what}; the first is on line ${first.line}${advice}`);
  };
  report(moved, "have an id that is not that of their name, and were matched by name");
  report(
    doubtful,
    "give no code, as their names do not bear out their ids",
    sameWording ? "" : REWORDED_ADVICE,
  );
  if (conflicts > 0)
    mapping.notice(`${conflicts} of its rows map an id a second time; each id keeps its first code`);
  return codes;
}
