import { RowCopier } from "./row-copier.js";
import type { TextColumns } from "./text-columns.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** Only such numbers read the same as text and as parsed. */
const PLAIN_NUMBER = /0|-?[1-9]\d*/y;

/** Takes JSON Lines whose records all have the header's fields, in order, as strings or whole numbers. */
export class JsonCopier extends RowCopier {
  private readonly keys: Buffer[];
  /** Remembered, so that no stretch is searched twice. It lies past the end if there is none. */
  private nextBackslash = -1;

  constructor(header: readonly string[], columns: TextColumns) {
    super(header.length, columns);
    this.keys = header.map((name) => Buffer.from(`${JSON.stringify(name)}:`));
  }

  protected unescape(cell: string): string {
    return JSON.parse(`"${cell}"`);
  }

  protected findCells(start: number): number {
    const { text, buffer } = this;
    if (start === 0) this.nextBackslash = -1;
    const lineEnd = text.indexOf("\n", start);
    let at = start;
    for (let column = 0; column < this.width; column++) {
      if (text[at++] !== (column === 0 ? "{" : ",")) return -1;
      if (text[at] === " ") at++;
      const key = this.keys[column];
      for (let i = 0; i < key.length; i++) if (buffer[at++] !== key[i]) return -1;
      if (text[at] === " ") at++;
      at = buffer[at] === QUOTE ? this.findString(column, at + 1, lineEnd) : this.findNumber(column, at);
      if (at < 0) return -1;
    }
    return text[at] === "}" && at + (text[at + 1] === "\r" ? 2 : 1) === lineEnd ? lineEnd + 1 : -1;
  }

  /** Returns where the value ends, or -1. */
  private findString(column: number, start: number, lineEnd: number): number {
    if (this.nextBackslash < start) {
      const found = this.text.indexOf("\\", start);
      this.nextBackslash = found < 0 ? this.text.length : found;
    }
    let stop = this.text.indexOf('"', start);
    const hasEscapes = this.nextBackslash < stop;
    if (hasEscapes) {
      stop = this.nextBackslash;
      while (stop < lineEnd && this.buffer[stop] !== QUOTE) stop += this.buffer[stop] === BACKSLASH ? 2 : 1;
    }
    if (stop < 0 || stop >= lineEnd) return -1;
    this.note(column, start, stop, hasEscapes);
    return !hasEscapes || this.canUnescape(column) ? stop + 1 : -1;
  }

  private canUnescape(column: number): boolean {
    try {
      this.cell(column);
      return true;
    } catch {
      return false;
    }
  }

  private findNumber(column: number, start: number): number {
    PLAIN_NUMBER.lastIndex = start;
    if (!PLAIN_NUMBER.test(this.text)) return -1;
    this.note(column, start, PLAIN_NUMBER.lastIndex, false);
    return PLAIN_NUMBER.lastIndex;
  }
}
