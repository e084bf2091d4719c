import { idIn, isEmptyCell, parseList } from "../../tables/cells.js";
import type { Fields, TextColumns } from "./text-columns.js";

const LF = 0x0a;
const SPACE = 0x20;
const FIELD_SEPARATOR = 0x1f;
const BACKSLASH = 0x5c;
const BACKTICK = 0x60;

export interface CopiedRows {
  /** One line for each row. */
  readonly bytes: Buffer;
  readonly ends: Uint32Array;
  readonly ids?: (string | undefined)[];
}

/**
 * Copies the text of ordinary rows from bytes to bytes, as making a string of every cell would take half
 * as long as classifying the row. It declines lines in which anything is unusual, and so leaves every
 * judgment and every error to the parser.
 */
export abstract class RowCopier {
  private readonly fields: Fields;
  private readonly id: number;
  protected readonly starts: Int32Array;
  private readonly stops: Int32Array;
  /** Whether a cell holds escapes or line breaks. */
  private readonly hasEscapes: Uint8Array;
  /** The lines, and behind them what is copied: `copyWithin` is the cheapest copy. */
  protected buffer = Buffer.alloc(0);
  private size = 0;
  /** The lines with a character for each byte, to search in. */
  protected text = "";

  static canCopy({ choices, keywords }: TextColumns): boolean {
    return choices.length === 1 && keywords.length === 0;
  }

  constructor(
    protected readonly width: number,
    { choices, id }: TextColumns,
  ) {
    this.fields = choices[0];
    this.id = id;
    this.starts = new Int32Array(width);
    this.stops = new Int32Array(width);
    this.hasEscapes = new Uint8Array(width);
  }

  copy(lines: Buffer): CopiedRows | undefined {
    // A row gains two field separators at most, and has at least two bytes.
    if (this.buffer.length < lines.length * 3) this.buffer = Buffer.allocUnsafeSlow(lines.length * 4);
    this.size = lines.copy(this.buffer);
    this.text = lines.toString("latin1");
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
  protected abstract findCells(start: number): number;

  protected abstract unescape(cell: string): string;

  protected note(column: number, start: number, stop: number, hasEscapes: boolean): void {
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
      if (
        start === stop ||
        ((first <= 0x2d || first === 0xc2 || first === BACKSLASH) && isEmptyCell(this.cell(column)))
      ) {
        continue;
      }
      if ((first === 0x5b || first === BACKSLASH) && parseList(this.cell(column))) return false;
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

  protected cell(column: number): string {
    const start = this.starts[column];
    const stop = this.stops[column];
    let bits = 0;
    for (let at = start; at < stop; at++) bits |= this.buffer[at];
    const cell = bits < 0x80 ? this.text.slice(start, stop) : this.buffer.toString("utf8", start, stop);
    return this.hasEscapes[column] ? this.unescape(cell) : cell;
  }
}
