import { listOf } from "../../../arrays.js";
import { isMissingValue } from "../../../classify/placeholders.js";
import { PATH_SEPARATOR } from "../../../taxonomy/category.js";
import { type Input, lineError } from "../../bytes/input.js";
import { isEmptyCell, parseList, withPlainSpaces } from "../../tables/cells.js";
import { columnError, columnsWhere, requireColumn } from "../../tables/columns.js";
import type { RowBlock } from "../../tables/row-block.js";
import { decodeEntities } from "../html-text.js";
import { labelKeys, withoutNumber } from "./column-names.js";
import { isWooCommerceExport } from "./shops.js";

/** A tuple or a set, as in `('Travel',)`. */
const PYTHON_TUPLE = /^[({]('.*?),?[)}]$/s;

type Row = readonly string[];

export interface LabelColumns {
  readonly all: number[];
  /** A row's distinct labels. */
  labelsOf(row: Row, line: number): string[];
}

/** Several `chosen` columns are the levels of one path. Otherwise numbered columns hold further labels. */
export function findLabelColumns(
  input: Input,
  block: RowBlock,
  chosen?: string | readonly string[],
): LabelColumns {
  const { header, rows, fields } = block;
  const named = listOf(chosen).map((name) => requireColumn(input, header, [name]));
  if (named.length > 1) return { all: named, labelsOf: (row) => pathOf(row, named) };

  const found = labelKeys().map((keys) => columnsWhere(header, (key) => keys.includes(withoutNumber(key))));
  const sets = named.length > 0 ? [named] : found.filter((columns) => columns.length > 0);
  if (sets.length === 0)
    throw columnError(input, header, 'has no column "category", so name the labels with --label-column');
  if (!fields && sets[0].length > 1)
    input.notice("reading each numbered category as a label of its own; --label-column takes them as levels");
  const split =
    isWooCommerceExport(rows) || rows.some((row) => row[sets[0][0]].includes("\\,"))
      ? splitAtCommas
      : (cell: string) => [cell];
  const itemsOf = (row: Row, columns: number[]) =>
    columns.flatMap((column) => parseList(row[column].replace(PYTHON_TUPLE, "[$1]")) ?? split(row[column]));
  // A sheet's best column serves all its rows, and each record has its own.
  const isFilled = (columns: number[]) =>
    rows.some((row) => columns.some((column) => !isEmptyCell(row[column])));
  const used = fields ? sets : [sets.find(isFilled) ?? sets[0]];
  const isBinary = rows.length > 1 && rows.every((row) => isIndicators(itemsOf(row, used[0]), 2));

  function labelsOf(row: Row, line: number): string[] {
    for (const columns of used) {
      const items = itemsOf(row, columns);
      if (isIndicators(items, isBinary ? 2 : 3))
        throw lineError(
          input,
          line,
          "the labels are one-hot, which names no category; give the categories' names or ids",
        );
      const labels = items
        .map((item) => nameOf(Array.isArray(item) ? item.join(PATH_SEPARATOR) : item))
        .filter(Boolean);
      if (labels.length > 0) return labels.length > 1 ? [...new Set(labels)] : labels;
    }
    return [];
  }
  return { all: used.flat(), labelsOf };
}

/** The levels down to the first that is empty. */
function pathOf(row: Row, levels: readonly number[]): string[] {
  const names = levels.map((column) => nameOf(row[column]));
  const path = names.slice(0, [...names, ""].indexOf(""));
  return path.length > 0 ? [path.join(PATH_SEPARATOR)] : [];
}

/** A label, or "" for a missing one. */
function nameOf(item: unknown): string {
  // WooCommerce's API lists `{"id": 9, "name": "Clothing"}`, and its exports have `&amp;`.
  const value = typeof item === "object" ? (item as { name?: unknown } | null)?.name : item;
  const text = typeof value === "object" ? "" : String(value ?? "");
  const name = withPlainSpaces(decodeEntities(text)).trim();
  return isEmptyCell(name) || isMissingValue(name) ? "" : name;
}

/** Whether items mark categories by their position, as `[0, 1, 0]` does. */
function isIndicators(items: readonly unknown[], minLength: number): boolean {
  return items.length >= minLength && items.every((item) => /^([01](\.0)?|true|false)$/i.test(String(item)));
}

/** WooCommerce lists categories with commas, and writes a comma in a name as `\,`. */
function splitAtCommas(cell: string): string[] {
  return cell.split(/(?<!\\),/).map((label) => label.replaceAll("\\,", ","));
}
