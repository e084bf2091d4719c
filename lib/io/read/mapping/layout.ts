import { basename } from "node:path";
import type { Input } from "../../bytes/input.js";
import { columnError, columnKey, columnsWhere } from "../../tables/columns.js";
import { firstLines } from "../../tables/header.js";
import { schemesNamedIn } from "../taxonomy/schemes.js";

/** One taxonomy's columns in a mapping. */
export interface Side {
  readonly column: number;
  /** The scheme that the header, the banner or the file's name gives it. */
  readonly scheme?: string;
  /** The columns of its tiers in order, then those of its name or path. */
  readonly names: readonly number[];
}

export interface Layout {
  readonly source: Side;
  readonly targets: readonly Required<Side>[];
  /** The columns that hold a tier. */
  readonly tiers: readonly number[];
  /** If no column is plainly the source's names: sets of columns that may be. */
  readonly possibleNames: readonly (readonly number[])[];
}

const ID_COLUMN = /(?<!parent)(id|code)$|^(source|target|from|to)$|^iab(adproduct|content|audience)\d+$/;
const OTHER_COLUMN =
  /^((category)?(name|path)|fullpath|category|label|title|parent(id)?|(tier|level)\d*|notes?)$/;
const TIER_WORD = /(?:tier|level)(\d+)/;
const NAME_WORD = /name|path|category|subject|topic|label|title/;
/** The words of a column's name that do not say which taxonomy it is about. */
const GENERIC_WORD = /^(u?id|code|unique|taxonomy|name|path|full|category|subject|topic|label|title|value)$/;

export function isMappingColumn(key: string): boolean {
  return ID_COLUMN.test(key) || OTHER_COLUMN.test(key);
}

/** IAB names the two taxonomies in a banner above the header, or only in the file's name. */
export function findLayout(input: Input, header: readonly string[]): Layout {
  const named = [...header.keys()].filter((column) => header[column] !== "");
  const ids = columnsWhere(header, (key) => ID_COLUMN.test(key));
  const columns =
    ids.length > 1 ? ids : named.filter((column) => !OTHER_COLUMN.test(columnKey(header[column])));
  const source =
    columns.find((column) => /^(id|(source|from)(id)?)$/.test(columnKey(header[column]))) ?? columns[0];
  const others = columns.filter((column) => column !== source);
  if (others.length === 0)
    throw columnError(input, header, "needs a column of ids and a column of their codes");
  const banners = others.length === 1 ? [...firstLines(input.head).slice(0, 4), basename(input.name)] : [];
  const [from, to] = banners.map(schemesNamedIn).find(({ length }) => length === 2) ?? [];

  const rest = named.filter((column) => !columns.includes(column) && !/parent/i.test(header[column]));
  const { names, unowned } = assignNames(header, rest, source, others);
  const unnamed = rest.filter((column) => kindOf(header[column]) === undefined);
  return {
    source: { column: source, scheme: schemesNamedIn(header[source])[0] ?? from, names: names(source) },
    targets: others.map((column) => ({
      column,
      scheme: schemesNamedIn(header[column])[0] ?? to ?? schemeName(header[column]),
      names: names(column),
    })),
    tiers: columnsWhere(header, (key) => TIER_WORD.test(key)),
    possibleNames:
      names(source).length > 0 ? [] : [unowned, ...[...unowned, ...unnamed].map((column) => [column])],
  };
}

/**
 * Gives each column of names to an id column: to the one that its header refers to, as "Shop name" does to "Shop ID";
 * else to the source, if no codes stand between them; else to the only codes, if the source has its like already.
 */
function assignNames(
  header: readonly string[],
  rest: readonly number[],
  source: number,
  targets: readonly number[],
) {
  const kinds = new Map(rest.map((column) => [column, kindOf(header[column])]));
  const byKind = (left: number, right: number): number => (kinds.get(left) ?? 0) - (kinds.get(right) ?? 0);
  const columns = rest.filter((column) => kinds.get(column) !== undefined);
  const owners = new Map<number, number | undefined>();
  const sourceHeaders = new Set<string>();
  const sourceKinds = new Set<number | undefined>();
  const referents = new Map([source, ...targets].map((id) => [id, qualifiersOf(header[id])]));
  for (const column of columns) {
    const own = qualifiersOf(header[column]);
    const shared = [...referents].map(([id, words]) => ({
      id,
      count: own.filter((it) => words.includes(it)).length,
    }));
    const [first, second] = shared.sort((left, right) => right.count - left.count);
    const key = columnKey(header[column]);
    const isBeside = !targets.some((target) => (target - source) * (target - column) < 0);
    if (first.count > second.count) owners.set(column, first.id);
    else if (isBeside && !sourceHeaders.has(key)) owners.set(column, source);
    else if (sourceKinds.has(kinds.get(column)) && targets.length === 1) owners.set(column, targets[0]);
    if (owners.get(column) === source) {
      sourceHeaders.add(key);
      sourceKinds.add(kinds.get(column));
    }
  }
  const names = (id?: number): number[] => columns.filter((column) => owners.get(column) === id).sort(byKind);
  return { names, unowned: names(undefined) };
}

const NAME_KIND = 1000;

/** A tier's number, or `NAME_KIND` for a name or a path, which so sorts after the tiers. */
function kindOf(column: string): number | undefined {
  const key = columnKey(column);
  const tier = TIER_WORD.exec(key)?.[1];
  if (tier !== undefined) return Number(tier);
  return NAME_WORD.test(key) ? NAME_KIND : undefined;
}

function qualifiersOf(column: string): string[] {
  const spaced = column.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase();
  const words = spaced.replace(/(tier|level)[\s_-]*\d+/, "").match(/[\p{L}\p{N}.]+/gu) ?? [];
  return words.filter((word) => !GENERIC_WORD.test(word));
}

/** The column "Shopify ID" holds codes of the scheme `shopify`. */
function schemeName(column: string): string {
  return column
    .toLowerCase()
    .replace(/[\s_-]+(id|code)$/, "")
    .replace(/[\s_]+/g, "-");
}
