import { type Input, quote } from "../../bytes/input.js";
import { isEmptyCell } from "../../tables/cells.js";
import { columnKey, columnsWhere } from "../../tables/columns.js";
import { parseCount } from "../../tables/counts.js";
import type { RowBlock } from "../../tables/row-block.js";
import { countKeys, isMetricColumn, isStructureColumn, keysOf } from "./column-names.js";
import { TRANSLATIONS } from "./translations.js";

type Row = readonly string[];

const TOTAL = `(?:(?:overall|grand) )?totals?${TRANSLATIONS.total.replace(/\n */g, "|")}`;
/** May label a total, or be an ad: "Total", "Total: the oil that lasts". It captures what follows the word. */
const LABEL = new RegExp(`^\\s*(?:${TOTAL})\\s*(?:$|(?:[:：(（]|[-–—] )(.*))`, "is");
/** What only a report has after that word, as a `columnKey`. */
const TOTAL_OF =
  /^(?:all|your|other|filtered|removed|but|enabled|search|display)*(?:account|campaigns?|adgroups?|ads|keywords|terms|filtered|search|display|shopping|video|performancemax|demandgen)$/;
const TRANSLATED_TOTAL_OF = keysOf(TRANSLATIONS.totalOf);
/** Microsoft Advertising's copyright line, in any language. */
const FOOTER = /^\s*(?:Â?©|@|\(c\)) ?\d{4} Microsoft\b/;

/** A total above the rows is checked against up to this many of them. */
export const TOTALS_SAMPLE = 1000;
const MAX_NOTICES = 10;

/** The data rows that a total would sum up: those above it or, at the top of a table, those below. */
interface Summed {
  nearest?: Row;
  count: number;
  sum: number;
  max: number;
}

/**
 * Returns a filter that drops and reports a report's totals and footer. It must be given every row, in order.
 * `sample` is the top of the table, `text` its text columns, and `id` its id column or -1.
 */
export function totalsFilter(input: Input, sample: RowBlock, text: readonly number[], id: number) {
  const metrics = columnsWhere(sample.header, isMetricColumn);
  const metric =
    metrics.find((column) => countKeys().includes(columnKey(sample.header[column]))) ?? metrics[0];
  const structure = columnsWhere(sample.header, isStructureColumn);
  const metricOf = (row: Row) => (metric === undefined ? undefined : parseCount(row[metric]));
  const add = (summed: Summed, row: Row) => {
    const value = metricOf(row) ?? 0;
    summed.nearest = row;
    summed.count++;
    summed.sum += value;
    summed.max = Math.max(summed.max, value);
  };
  const above: Summed = { count: 0, sum: 0, max: 0 };
  const below: Summed = { ...above };
  for (const row of sample.rows.toReversed())
    if (text.some((column) => !isEmptyCell(row[column])) && !text.some((column) => LABEL.test(row[column])))
      add(below, row);
  let dropped = 0;

  /** What to call the row if it is no data. A total has no id, and no text but its label. */
  function describe(row: Row): string | undefined {
    if (FOOTER.test(row[0]) && row.length > 1 && row.slice(1).every(isEmptyCell)) return "footer";
    if (id >= 0 && !isEmptyCell(row[id]) && !LABEL.test(row[id])) return undefined;
    const first = text.find((column) => !isEmptyCell(row[column]));
    if (first !== undefined) {
      const isLabel =
        LABEL.test(row[first]) && text.every((other) => other === first || isEmptyCell(row[other]));
      return isLabel && isSummary(row, first) ? quote(row[first].trim()) : undefined;
    }
    const label = row.find((cell) => LABEL.test(cell));
    if (label === undefined) return isUnlabelledTotal(row) ? "total" : undefined;
    const [lead, ...rest] = row.filter((cell) => !isEmptyCell(cell));
    const hasFigures = metricOf(row) !== undefined || (lead === label && rest.some(isNumber));
    return hasFigures || isReportLabel(label) ? quote(label.trim()) : undefined;
  }

  /** Tells a total from the keyword "total". It must lack what describes the other rows, or add them up. */
  function isSummary(row: Row, label: number): boolean {
    const { nearest = [], sum, max } = above.count > 0 ? above : below;
    // Totals do have figures, dashes and a currency code.
    const describes = (cell: string, column: number) =>
      column === id ? !isEmptyCell(cell) : !isNumber(cell) && !/^([\s–—-]*|[A-Z]{3})$/.test(cell);
    const cells = row.filter(
      (cell, column) =>
        column !== label && (describes(cell, column) || describes(nearest[column] ?? "", column)),
    );
    if (cells.filter(isEmptyCell).length * 2 < cells.length) return false;
    const value = metricOf(row);
    if (isReportLabel(row[label]))
      return (
        value !== undefined || (cells.length > 0 && row.some((cell) => isNumber(cell) || cell.includes("--")))
      );
    if (value === undefined) return false;
    const isQualified = LABEL.exec(row[label])?.[1] !== undefined;
    if (cells.length > 0) return isQualified || value >= max;
    return isQualified ? sum > 0 && value >= sum : addsUp(value);
  }

  /** As the first row of Meta's reports is: it names no ad or campaign, and adds up the other rows. */
  function isUnlabelledTotal(row: Row): boolean {
    const { nearest = [], count } = above.count > 0 ? above : below;
    const names = [id, ...structure].filter((column) => !isEmptyCell(nearest[column] ?? ""));
    const isNameless = names.length > 0 ? names.some((column) => isEmptyCell(row[column])) : count > 1;
    return isNameless && addsUp(metricOf(row) ?? 0);
  }

  /** Within 0.1%, for rounding. A total at the top may pass the sum of a sample that is not the whole table. */
  function addsUp(value: number): boolean {
    const { sum } = above.count > 0 ? above : below;
    const isPartial = above.count === 0 && sample.rows.length >= TOTALS_SAMPLE;
    return sum > 0 && value >= 0.999 * sum && (isPartial || value <= 1.001 * sum);
  }

  return (row: Row, line: number): boolean => {
    const name = describe(row);
    if (name === undefined) add(above, row);
    else if (++dropped <= MAX_NOTICES) {
      const more = dropped === MAX_NOTICES ? ", and any more like it" : "";
      input.notice(`leaving out line ${line}, the report's ${name}${more}`);
    }
    return name === undefined;
  };
}

function isReportLabel(cell: string): boolean {
  const key = columnKey(LABEL.exec(cell)?.[1] ?? "");
  return TOTAL_OF.test(key) || TRANSLATED_TOTAL_OF.includes(key) || columnKey(cell) === "overalltotal";
}

function isNumber(cell: string): boolean {
  return /^[^\p{L}\d]*\d[^\p{L}]*$/u.test(cell);
}
