import { PATH_SEPARATOR } from "../../../taxonomy/category.js";
import type { Input } from "../../bytes/input.js";
import { isEmptyCell, parseList, withPlainSpaces } from "../../tables/cells.js";
import { columnError, columnsWhere, requireColumn } from "../../tables/columns.js";

/** Names of label columns, best first. Numbered ones hold further labels. */
const LABEL_NAMES = [
  /^categor(y|ies)\d*$/,
  /^labels?\d*$/,
  /^categorypath\d*$/,
  /^categoryids?\d*$/,
  /^googleproductcategory$/,
  /^(class|topic)$/,
];

export function isLabelColumn(key: string): boolean {
  return LABEL_NAMES.some((pattern) => pattern.test(key));
}

export function findLabelColumns(input: Input, header: readonly string[], chosen?: string): number[] {
  if (chosen !== undefined) return [requireColumn(input, header, [chosen])];
  for (const pattern of LABEL_NAMES) {
    const columns = columnsWhere(header, (key) => pattern.test(key));
    if (columns.length > 0) return columns;
  }
  throw columnError(input, header, 'has no column "category"');
}

/** A row's distinct labels. A cell may hold a JSON list of them, in which a nested list is a path. */
export function labelsOf(row: readonly string[], columns: readonly number[]): string[] {
  const labels: string[] = [];
  for (const column of columns) {
    for (const item of parseList(row[column]) ?? [row[column]]) {
      const label = withPlainSpaces(
        Array.isArray(item) ? item.join(PATH_SEPARATOR) : String(item ?? ""),
      ).trim();
      if (!isEmptyCell(label) && !labels.includes(label)) labels.push(label);
    }
  }
  return labels;
}
