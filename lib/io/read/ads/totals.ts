import { type Input, quote } from "../../bytes/input.js";
import { isEmptyCell } from "../../tables/cells.js";
import { columnsWhere } from "../../tables/columns.js";
import { parseCount } from "../../tables/counts.js";
import { isMetricColumn, type TextColumns } from "./text-columns.js";

/** May be the label of a total, or an ad: "Total", "Total: the oil that lasts". */
const POSSIBLE_LABEL = /^\s*(?:(?:overall|grand) )?totals?\s*(?:$|:|[-–—] )/i;
/** Labels and footers that only a report has. */
const REPORT_LABEL =
  /^\s*(?:overall total|totals?\s*[:–—-]\s*(?:(?:all|your|other|filtered|removed|but|enabled|search|display) )*(?:account|campaigns?|ad groups?|ads|keywords|terms|filtered|search|display|shopping|performance max)|© ?\d{4} Microsoft Corporation\. All rights reserved\.)\s*$/i;
const MAX_NOTICES = 10;

/** Returns a filter that drops and reports a report's totals. It must be given every row, in order. */
export function totalsFilter(input: Input, header: readonly string[], { all, id }: TextColumns) {
  const [metric] = columnsWhere(header, isMetricColumn);
  let previous: readonly string[] | undefined;
  let hasIds = false;
  /** The sum of the `metric` column over the data rows so far. It is needed only in a table without ids. */
  let sum = 0;
  let dropped = 0;

  /** The label of a total, which has no id and no other text. */
  function totalLabel(row: readonly string[]): string | undefined {
    if (id >= 0 && !isEmptyCell(row[id]) && !mayBeLabel(row[id])) return undefined;
    const column = row.findIndex(mayBeLabel);
    if (column < 0 || all.some((other) => other !== column && !isEmptyCell(row[other]))) return undefined;
    const isTotal = !all.includes(column) || REPORT_LABEL.test(row[column]) || isSummary(row, column);
    return isTotal ? row[column] : undefined;
  }

  /**
   * Tells a totals row from the keyword "total", by the first test that applies: earlier rows had ids; it leaves
   * empty at least half of the cells in which the row above has words; its metric is at least `sum`.
   */
  function isSummary(row: readonly string[], label: number): boolean {
    if (metric === undefined || !previous) return false;
    if (hasIds) return true;
    const belowWords = row.filter(
      (_, column) => column !== label && /\p{L}{2}/u.test(previous?.[column] ?? ""),
    );
    if (belowWords.length > 0) return belowWords.filter(isEmptyCell).length * 2 >= belowWords.length;
    return sum > 0 && (parseCount(row[metric]) ?? 0) >= sum;
  }

  return (row: readonly string[], line: number): boolean => {
    const label = totalLabel(row);
    if (label === undefined) {
      previous = row;
      hasIds ||= id >= 0 && !isEmptyCell(row[id]);
      if (metric !== undefined && !hasIds) sum += parseCount(row[metric]) ?? 0;
    } else if (++dropped <= MAX_NOTICES) {
      const more = dropped === MAX_NOTICES ? ", and any more like it" : "";
      input.notice(`leaving out line ${line}, the report's ${quote(label.trim())}${more}`);
    }
    return label === undefined;
  };
}

function mayBeLabel(cell: string): boolean {
  return (cell[0] === "©" ? REPORT_LABEL : POSSIBLE_LABEL).test(cell);
}
