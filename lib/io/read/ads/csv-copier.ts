import { RowCopier } from "./row-copier.js";
import type { TextColumns } from "./text-columns.js";
import { mayBeLabel, mayStartLabel } from "./totals.js";

const CR = 0x0d;
const QUOTE = 0x22;

/** Takes rows that are as wide as the header, are quoted properly, and cannot be totals. */
export class CsvCopier extends RowCopier {
  private lineEnd = 0;
  /** Remembered, so that no stretch is searched twice. It lies past the end if there is none. */
  private nextSeparator = -1;

  constructor(
    width: number,
    columns: TextColumns,
    private readonly separator: string,
  ) {
    super(width, columns);
  }

  protected unescape(cell: string): string {
    return cell.replaceAll('""', '"');
  }

  protected findCells(start: number): number {
    if (start === 0) this.nextSeparator = -1;
    let at = start;
    this.lineEnd = this.text.indexOf("\n", at);
    for (let column = 0; column < this.width; column++) {
      const end =
        this.buffer[at] === QUOTE ? this.findQuotedCell(column, at) : this.findPlainCell(column, at);
      if (column === this.width - 1 ? end !== this.lineEnd : this.text[end] !== this.separator) return -1;
      const first = this.starts[column];
      if (mayStartLabel(this.buffer[first], this.buffer[first + 1]) && mayBeLabel(this.cell(column)))
        return -1;
      at = end + 1;
    }
    return at;
  }

  /** Returns where the separator or line feed after the cell stands. */
  private findPlainCell(column: number, start: number): number {
    if (this.nextSeparator < start) {
      const found = this.text.indexOf(this.separator, start);
      this.nextSeparator = found < 0 ? this.text.length : found;
    }
    const end = Math.min(this.nextSeparator, this.lineEnd);
    let stop = end;
    while (end === this.lineEnd && stop > start && this.buffer[stop - 1] === CR) stop--;
    this.note(column, start, stop, false);
    return end;
  }

  /** Returns where a separator or line feed should follow, or -1. */
  private findQuotedCell(column: number, opening: number): number {
    const { text, buffer } = this;
    const firstQuote = text.indexOf('"', opening + 1);
    let closing = firstQuote;
    while (closing >= 0 && buffer[closing + 1] === QUOTE) closing = text.indexOf('"', closing + 2);
    const spansLines = closing > this.lineEnd;
    // Between tabs, such quotes may be strays.
    if (closing < 0 || (spansLines && this.separator === "\t")) return -1;
    if (spansLines) this.lineEnd = text.indexOf("\n", closing);
    this.note(column, opening + 1, closing, spansLines || closing !== firstQuote);
    return closing + 2 === this.lineEnd && buffer[closing + 1] === CR ? closing + 2 : closing + 1;
  }
}
