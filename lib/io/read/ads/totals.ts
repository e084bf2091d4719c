import { type Input, quote } from "../../bytes/input.js";
import { columnKey, isEmptyCell, type RowBlock } from "../../tables/cells.js";
import { parseCount } from "../../tables/counts.js";
import { isMetricColumn, type TextColumns } from "./text-columns.js";

/** Might label a total, or be an ad: "Total", "Total: the oil that lasts". */
const MAYBE_TOTAL = /^\s*(?:(?:overall|grand) )?totals?\s*(?:$|:|[-–—] )/i;
/** Only a report says these. */
const REPORT_LABEL =
  /^\s*(?:overall total|totals?\s*[:–—-]\s*(?:(?:all|your|other|filtered|removed|but|enabled|search|display) )*(?:account|campaigns?|ad groups?|ads|keywords|terms|filtered|search|display|shopping|performance max)|© ?\d{4} Microsoft Corporation\. All rights reserved\.)\s*$/i;
const [TO, OV, GR] = ["to", "ov", "gr"].map((pair) => Buffer.from(pair).readUInt16BE());
const MAX_NOTICES = 10;

/** Takes a report's totals out of its rows, and leaves ads that only start like one. */
export class TotalsFilter {
  private readonly metrics: number[];
  private previous: readonly string[] | undefined;
  /** Of the first metric, where nothing but numbers can tell a total from a keyword. */
  private sum = 0;
  private hasIds = false;
  private dropped = 0;

  constructor(
    private readonly input: Input,
    header: readonly string[],
    private readonly text: Pick<TextColumns, "all" | "id">,
  ) {
    this.metrics = [...header.keys()].filter((column) => isMetricColumn(columnKey(header[column])));
  }

  /** Whether it must see every row, to add them up. */
  get needsEveryRow(): boolean {
    return this.metrics.length > 0 && !this.hasIds;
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
        this.hasIds ||= this.text.id >= 0 && !isEmptyCell(row[this.text.id]);
        if (this.needsEveryRow) this.sum += parseCount(row[this.metrics[0]]) ?? 0;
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

  /** A keyword "total" has an id or a campaign like its neighbours. A total lacks them, or adds up. */
  private isSummary(row: readonly string[], label: number): boolean {
    if (this.metrics.length === 0 || !this.previous) return false;
    if (this.hasIds) return true;
    const { previous } = this;
    const described = [...row.keys()].filter(
      (column) => column !== label && /\p{L}{2}/u.test(previous[column]),
    );
    const missing = described.filter((column) => isEmptyCell(row[column]));
    if (described.length > 0) return missing.length * 2 >= described.length;
    return this.sum > 0 && (parseCount(row[this.metrics[0]]) ?? 0) >= this.sum;
  }
}

/** Whether a cell reads like the label of a total. */
export function mayBeLabel(cell: string): boolean {
  if (cell.length < 2 || !mayStartLabel(cell.charCodeAt(0), cell.charCodeAt(1))) return false;
  return (cell.startsWith("©") ? REPORT_LABEL : MAYBE_TOTAL).test(cell);
}

/** Nearly every cell fails on its first two characters, or bytes, which is much cheaper than a pattern. */
export function mayStartLabel(first: number, second: number): boolean {
  if (first === 0x20 || first === 0xa9 || second === 0xa9) return true;
  const pair = (first << 8) | second | 0x2020;
  return pair === TO || pair === OV || pair === GR;
}
