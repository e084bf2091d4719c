import { type Input, quote } from "./input.js";
import { parseCount } from "./numbers.js";
import { columnKey, isEmptyCell, type RowBlock } from "./rows.js";
import { isMetricColumn, type TextColumns } from "./text-columns.js";

/** Might label a total, or be an ad: "Total", "Total: the oil that lasts". */
const MAYBE_TOTAL = /^\s*(?:(?:overall|grand) )?totals?\s*(?:$|:|[-–—] )/i;
/** Only a report says these. */
const REPORT_LABEL =
  /^\s*(?:overall total|totals?\s*[:–—-]\s*(?:(?:all|your|other|filtered|removed|but|enabled|search|display) )*(?:account|campaigns?|ad groups?|ads|keywords|terms|filtered|search|display|shopping|performance max)|© ?\d{4} Microsoft Corporation\. All rights reserved\.)\s*$/i;
const MAX_NOTICES = 10;

/** Takes a report's totals out of its rows, and leaves ads that only start like one. */
export class TotalsFilter {
  private readonly metrics: number[];
  private previous: readonly string[] | undefined;
  /** Of the first metric, where nothing but numbers can tell a total from a keyword. */
  private sum = 0;
  private dropped = 0;

  constructor(
    private readonly input: Input,
    header: readonly string[],
    private readonly text: Pick<TextColumns, "all" | "id">,
  ) {
    this.metrics = [...header.keys()].filter((column) => isMetricColumn(columnKey(header[column])));
  }

  filter(block: RowBlock): RowBlock {
    const rows: string[][] = [];
    const lines: number[] = [];
    for (let index = 0; index < block.rows.length; index++) {
      const row = block.rows[index];
      const label = this.totalLabel(row);
      if (label === undefined) {
        rows.push(row);
        lines.push(block.lines[index]);
        this.previous = row;
        if (this.metrics.length > 0) this.sum += parseCount(row[this.metrics[0]]) ?? 0;
      } else if (++this.dropped <= MAX_NOTICES) {
        const more = this.dropped === MAX_NOTICES ? ", and any more like it" : "";
        this.input.notice(
          `leaving out line ${block.lines[index]}, the report's ${quote(label.trim())}${more}`,
        );
      }
    }
    return { ...block, rows, lines };
  }

  private totalLabel(row: readonly string[]): string | undefined {
    const { all, id } = this.text;
    if (id >= 0 && !isEmptyCell(row[id]) && !mayBeLabel(row[id])) return undefined;
    const column = row.findIndex(mayBeLabel);
    if (column < 0 || all.some((other) => other !== column && !isEmptyCell(row[other]))) return undefined;
    const isTotal = !all.includes(column) || REPORT_LABEL.test(row[column]) || this.isSummary(row, column);
    return isTotal ? row[column] : undefined;
  }

  /** A keyword "total" has a campaign and a match type like its neighbours. A total lacks them, or adds up. */
  private isSummary(row: readonly string[], label: number): boolean {
    if (this.metrics.length === 0 || !this.previous) return false;
    const { previous } = this;
    const described = [...row.keys()].filter(
      (column) =>
        column !== label &&
        (column === this.text.id ? !isEmptyCell(previous[column]) : /\p{L}{2}/u.test(previous[column])),
    );
    const missing = described.filter((column) => isEmptyCell(row[column]));
    if (described.length > 0) return missing.length * 2 >= described.length;
    return this.sum > 0 && (parseCount(row[this.metrics[0]]) ?? 0) >= this.sum;
  }
}

function mayBeLabel(cell: string): boolean {
  // Nearly every cell fails on its first letter, which is much cheaper than a pattern.
  const letter = cell.charCodeAt(0) | 0x20;
  if (letter === 0xa9) return REPORT_LABEL.test(cell);
  return (
    (letter === 0x74 || letter === 0x6f || letter === 0x67 || letter === 0x20) &&
    cell !== "" &&
    MAYBE_TOTAL.test(cell)
  );
}
