import { listOf } from "../../../arrays.js";
import { type Input, lineError, quote } from "../../bytes/input.js";
import { SECOND_HEADER } from "../../tables/apply-header.js";
import { isEmptyCell } from "../../tables/cells.js";
import { columnKey, columnsWhere } from "../../tables/columns.js";
import { parseCount } from "../../tables/counts.js";
import type { RawRows, RowBlock } from "../../tables/row-block.js";
import { countKeys, isAdColumn, isMetricColumn, isStructureColumn, keysOf } from "./column-names.js";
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
/** No report ends in more totals. */
const MAX_FINAL_TOTALS = 20;

/** The data rows that a total would sum up: those above it or, at the top of a table, those below. */
interface Summed {
  nearest?: Row;
  count: number;
  sum: number;
  max: number;
}

/** A `last` row is a total only if no data follows it. */
type Kind = "data" | "total" | "last";

export interface TotalsColumns {
  readonly text: readonly number[];
  readonly id?: number;
  /** The figure to add up. By default it is found by its name. */
  readonly count?: number;
}

/** Drops and reports a report's totals and footer. It must be given every row, in order. */
export class TotalsFilter {
  private readonly metric: number | undefined;
  /** The columns that name a row's ad or campaign. */
  private readonly names: number[];
  private readonly above: Summed = { count: 0, sum: 0, max: 0 };
  private readonly below: Summed = { ...this.above };
  /** Rows of the kind `last` that no data has followed yet. */
  private readonly held: RawRows = { rows: [], lines: [] };
  private dropped = 0;

  /** `sample` is the top of the table. */
  constructor(
    private readonly input: Input,
    private readonly sample: RowBlock,
    private readonly columns: TotalsColumns,
  ) {
    const { header, rows } = sample;
    const metrics = columnsWhere(header, isMetricColumn);
    this.metric =
      columns.count ?? metrics.find((at) => countKeys().includes(columnKey(header[at]))) ?? metrics[0];
    this.names = [...listOf(columns.id), ...columnsWhere(header, isStructureColumn)];
    for (const row of rows.toReversed()) {
      const texts = columns.text.map((column) => row[column]);
      if (!texts.every(isVoid) && !texts.some((text) => LABEL.test(text))) this.add(this.below, row);
    }
  }

  filter(block: RawRows): RawRows {
    const { held } = this;
    const data: RawRows = { rows: [], lines: [] };
    for (let i = 0; i < block.rows.length; i++) {
      const [row, line] = [block.rows[i], block.lines[i]];
      const kind = this.kindOf(row, line);
      if (kind === "total") {
        this.report(row, line);
        continue;
      }
      if (kind === "data") {
        if (held.rows.length > 0) this.release(data);
        this.add(this.above, row);
      }
      const { rows, lines } = kind === "data" ? data : held;
      rows.push(row);
      lines.push(line);
      if (held.rows.length > MAX_FINAL_TOTALS) this.release(data);
    }
    return data;
  }

  /** Reports the totals at the table's end. */
  finish(): void {
    for (const [i, row] of this.held.rows.entries()) this.report(row, this.held.lines[i]);
  }

  private release(data: RawRows): void {
    for (const row of this.held.rows.splice(0)) {
      this.add(this.above, row);
      data.rows.push(row);
    }
    for (const line of this.held.lines.splice(0)) data.lines.push(line);
  }

  /** A total has no id, and no text but its label. */
  private kindOf(row: Row, line: number): Kind {
    const { text, id } = this.columns;
    if (FOOTER.test(row[0]) && row.length > 1 && row.slice(1).every(isVoid)) return "total";
    if (this.metric !== undefined && this.figureOf(row) === undefined && this.isHeader(row, this.metric))
      throw lineError(this.input, line, SECOND_HEADER);
    if (id !== undefined && !isVoid(row[id]) && !LABEL.test(row[id])) return "data";
    const first = text.find((column) => !isVoid(row[column]));
    if (first !== undefined) {
      const isLabel = LABEL.test(row[first]) && text.every((other) => other === first || isVoid(row[other]));
      return isLabel ? this.kindOfLabelled(row, first) : "data";
    }
    const label = row.find((cell) => LABEL.test(cell));
    if (label === undefined) return this.isUnlabelledTotal(row) ? "total" : "data";
    const [lead, ...rest] = row.filter((cell) => !isVoid(cell));
    const hasFigures = this.figureOf(row) !== undefined || (lead === label && rest.some(isNumber));
    return hasFigures || isReportLabel(label) ? "total" : "data";
  }

  /** Tells a total from the keyword "total". It must lack what describes the other rows, or add them up. */
  private kindOfLabelled(row: Row, label: number): Kind {
    const { text, id } = this.columns;
    const { nearest = [], sum, max } = this.others;
    // Totals do have figures and a currency code.
    const describes = (cell = "", column: number) =>
      !isVoid(cell) && (column === id || !(isNumber(cell) || /^[A-Z]{3}$/.test(cell)));
    const cells = row.filter(
      (cell, column) =>
        !text.includes(column) && (describes(cell, column) || describes(nearest[column], column)),
    );
    if (cells.filter(isVoid).length * 2 < cells.length) return "data";
    const isBare = cells.length === 0;
    const figure = this.figureOf(row);
    if (isReportLabel(row[label])) {
      const hasMarks = !isBare && row.some((cell) => isNumber(cell) || cell.includes("--"));
      return figure !== undefined || hasMarks ? "total" : "data";
    }
    if (figure === undefined) return "data";
    const isQualified = LABEL.exec(row[label])?.[1] !== undefined;
    if (isBare ? this.addsUp(figure) : figure >= max) return "total";
    if (!isBare && isQualified) return "last";
    // A filtered report's total passes the sum of its rows. Keywords are mostly in lower case, and labels never.
    return this.above.count > 0 && figure > sum && !/^\s*\p{Ll}/u.test(row[label]) ? "last" : "data";
  }

  /** As the first row of Meta's reports is: it names no ad or campaign, and adds up the other rows. */
  private isUnlabelledTotal(row: Row): boolean {
    const { nearest = [], count, max } = this.others;
    const names = this.names.filter((column) => !isVoid(nearest[column] ?? ""));
    const figure = this.figureOf(row) ?? 0;
    // With neither an id nor a name, it need only be the largest, as reach does not add up.
    if (this.above.count === 0 && names.length > 1 && names.every((column) => isVoid(row[column])))
      return figure >= max && max > 0;
    const isNameless = names.length > 0 ? names.some((column) => isVoid(row[column])) : count > 1;
    return isNameless && this.addsUp(figure);
  }

  /** Within 0.1%, for rounding. A total at the top may pass the sum of a sample that is not the whole table. */
  private addsUp(figure: number): boolean {
    const { sum } = this.others;
    const isPartial = this.above.count === 0 && this.sample.rows.length >= TOTALS_SAMPLE;
    return sum > 0 && figure >= 0.999 * sum && (isPartial || figure <= 1.001 * sum);
  }

  /** As where a report in another language was appended. */
  private isHeader(row: Row, metric: number): boolean {
    return (
      isMetricColumn(columnKey(row[metric])) && row.filter((cell) => isAdColumn(columnKey(cell))).length > 1
    );
  }

  private get others(): Summed {
    return this.above.count > 0 ? this.above : this.below;
  }

  private figureOf(row: Row): number | undefined {
    return this.metric === undefined ? undefined : parseCount(row[this.metric]);
  }

  private add(summed: Summed, row: Row): void {
    const figure = this.figureOf(row) ?? 0;
    summed.nearest = row;
    summed.count++;
    summed.sum += figure;
    summed.max = Math.max(summed.max, figure);
  }

  private report(row: Row, line: number): void {
    if (++this.dropped > MAX_NOTICES) return;
    const label = row.find((cell) => LABEL.test(cell) || FOOTER.test(cell));
    const more = this.dropped === MAX_NOTICES ? ", and any more like it" : "";
    this.input.notice(
      `leaving out line ${line}, the report's ${label ? quote(label.trim()) : "total"}${more}`,
    );
  }
}

/** Microsoft Advertising fills a total's other cells with one dash. */
function isVoid(cell: string): boolean {
  return isEmptyCell(cell) || cell === "-" || cell === "–" || cell === "—";
}

function isReportLabel(cell: string): boolean {
  const key = columnKey(LABEL.exec(cell)?.[1] ?? "");
  return TOTAL_OF.test(key) || TRANSLATED_TOTAL_OF.includes(key) || columnKey(cell) === "overalltotal";
}

function isNumber(cell: string): boolean {
  return /^[^\p{L}\d]*\d[^\p{L}]*$/u.test(cell);
}
