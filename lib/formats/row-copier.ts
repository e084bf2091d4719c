import { idIn, isEmptyCell, parseList } from "./rows.js";
import type { Fields, TextColumns } from "./text-columns.js";
import { mayBeLabel, mayStartLabel } from "./totals.js";

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const FIELD_SEPARATOR = 0x1f;
const BACKTICK = 0x60;

export interface CopiedRows {
  /** One line for each row. */
  readonly bytes: Buffer;
  readonly ends: Uint32Array;
  readonly ids?: (string | undefined)[];
}

/**
 * Copies the text of ordinary CSV rows from bytes to bytes, as making a string of every cell would take half
 * as long as classifying the row. It declines lines in which anything is unusual, and so leaves every
 * judgment and every error to the parser.
 */
export class RowCopier {
  private readonly fields: Fields;
  private readonly id: number;
  private readonly starts: Int32Array;
  private readonly stops: Int32Array;
  /** Whether a cell holds doubled quotes or line breaks. */
  private readonly hasEscapes: Uint8Array;
  /** The lines, and behind them what is copied: `copyWithin` is the cheapest copy. */
  private buffer = Buffer.alloc(0);
  private size = 0;
  /** The lines with a character for each byte, to search in. */
  private text = "";
  private separator = "";
  private lineEnd = 0;
  /** Remembered, so that no stretch is searched twice. It lies past the end if there is none. */
  private nextSeparator = -1;

  static canCopy({ choices, keywords }: TextColumns): boolean {
    return choices.length === 1 && keywords.length === 0;
  }

  constructor(
    private readonly width: number,
    { choices, id }: TextColumns,
  ) {
    this.fields = choices[0];
    this.id = id;
    this.starts = new Int32Array(width);
    this.stops = new Int32Array(width);
    this.hasEscapes = new Uint8Array(width);
  }

  copy(lines: Buffer, separator: string): CopiedRows | undefined {
    // A row gains two field separators at most, and has at least two bytes.
    if (this.buffer.length < lines.length * 3) this.buffer = Buffer.allocUnsafeSlow(lines.length * 4);
    this.size = lines.copy(this.buffer);
    this.text = lines.toString("latin1");
    this.separator = separator;
    this.nextSeparator = -1;
    const { title, description, url } = this.fields;
    const ends: number[] = [];
    const ids: (string | undefined)[] = [];
    for (let at = 0; at < lines.length; ) {
      at = this.findCells(at);
      const start = this.size;
      if (at < 0 || !this.copyField(title)) return undefined;
      const titleEnd = this.size;
      this.buffer[this.size++] = FIELD_SEPARATOR;
      if (!this.copyField(description)) return undefined;
      this.buffer[this.size++] = FIELD_SEPARATOR;
      if (!this.copyField(url)) return undefined;
      if (this.size === titleEnd + 2) this.size = titleEnd;
      const id = this.id < 0 ? undefined : idIn(this.cell(this.id));
      if (id === undefined && this.mayBeNoRow(start)) return undefined;
      ids.push(id);
      ends.push(this.size - lines.length);
      this.buffer[this.size++] = LF;
    }
    const bytes = Buffer.from(this.buffer.subarray(lines.length, this.size));
    return { bytes, ends: new Uint32Array(ends), ids: this.id < 0 ? undefined : ids };
  }

  /** Notes where the cells of the row at `start` lie. Returns where the next row starts, or -1 to decline. */
  private findCells(start: number): number {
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

  private note(column: number, start: number, stop: number, hasEscapes: boolean): void {
    this.starts[column] = start;
    this.stops[column] = stop;
    this.hasEscapes[column] = hasEscapes ? 1 : 0;
  }

  /** Whether the text copied from `start` on may be that of a blank row, or a code fence. */
  private mayBeNoRow(start: number): boolean {
    const first = this.buffer[start];
    if (this.size === start || first === BACKTICK) return true;
    return (
      (first <= SPACE || first > 0x7f) && !/[^\s\p{Cc}]/u.test(this.buffer.toString("utf8", start, this.size))
    );
  }

  /** Returns false for a cell that holds a list. */
  private copyField(columns: readonly number[]): boolean {
    const { buffer } = this;
    const fieldStart = this.size;
    for (const column of columns) {
      const start = this.starts[column];
      const stop = this.stops[column];
      const first = buffer[start];
      if (start === stop || ((first <= 0x2d || first === 0xc2) && isEmptyCell(this.cell(column)))) continue;
      if (first === 0x5b && parseList(this.cell(column))) return false;
      if (this.size > fieldStart) buffer[this.size++] = SPACE;
      if (this.hasEscapes[column])
        this.size += buffer.write(this.cell(column).replaceAll("\n", " "), this.size);
      else {
        buffer.copyWithin(this.size, start, stop);
        this.size += stop - start;
      }
    }
    return true;
  }

  private cell(column: number): string {
    const start = this.starts[column];
    const stop = this.stops[column];
    let bits = 0;
    for (let at = start; at < stop; at++) bits |= this.buffer[at];
    const cell = bits < 0x80 ? this.text.slice(start, stop) : this.buffer.toString("utf8", start, stop);
    return this.hasEscapes[column] ? cell.replaceAll('""', '"') : cell;
  }
}
