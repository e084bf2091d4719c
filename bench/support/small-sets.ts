import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { TaxonomySource } from "../../dist/taxonomy/category.js";
import { splitPath } from "../../dist/taxonomy/taxonomy.js";
import { DATA } from "./paths.ts";

export const SMALL_SETS = ["apps", "classifieds", "pages-iab", "searches", "domains"];
const MAX_TEST_ROWS = 2000;

export interface Row {
  readonly category: string;
  readonly title: string;
  readonly description: string;
  readonly url: string;
  readonly [column: string]: string;
}

/** A table of the public data, which is tab-separated with no quoting. */
export function readRows(...path: string[]): Row[] {
  return readTsv(join(DATA, ...path));
}

export function readTsv(file: string): Row[] {
  const lines = readFileSync(file, "utf8").split("\n");
  const [header, ...rows] = lines.filter(Boolean).map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])) as Row);
}

export function taxonomyOf(rows: readonly Row[]): TaxonomySource {
  const labels = new Set(rows.map(({ category }) => category));
  return { categories: Array.from(labels, (label) => ({ path: splitPath(label) })) };
}

export function firstOfEachCategory(rows: readonly Row[], count: number): Row[] {
  const seen = new Map<string, number>();
  return rows.filter(({ category }) => {
    const before = seen.get(category) ?? 0;
    seen.set(category, before + 1);
    return before < count;
  });
}

/**
 * The even rows are the test set, and training takes each category's first `count` odd ones. For validation, the odd
 * rows are split again in the same way, so that no test row is read.
 */
export function splitSmallSet(
  name: string,
  count: number,
  isValidation: boolean,
): { taxonomy: TaxonomySource; training: Row[]; heldOut: Row[] } {
  const all = readRows("small", `${name}.tsv`);
  const half = (rows: Row[], parity: number): Row[] => rows.filter((_, at) => at % 2 === parity);
  const rows = isValidation ? half(all, 1) : all;
  return {
    taxonomy: taxonomyOf(all),
    training: firstOfEachCategory(half(rows, 1), count),
    heldOut: half(rows, 0).slice(0, MAX_TEST_ROWS),
  };
}
