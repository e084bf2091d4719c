import { sumOf } from "../../../arrays.js";
import { isEmptyCell } from "../../tables/cells.js";
import type { RawRows } from "../../tables/row-block.js";

/** What the first cells of a column are like. */
export interface ColumnProfile {
  readonly column: number;
  readonly hasWords: boolean;
  /** Whether they are phrases that differ from row to row, unlike a status, a date or a file's address. */
  readonly isProse: boolean;
  /** Their mean length. */
  readonly length: number;
}

const SAMPLE_CELLS = 100;
/** Two words, or five letters of a script without spaces. */
const PHRASE =
  /\p{L}{2}[^\p{L}]{0,3}\s[^\p{L}]{0,8}\p{L}{2}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]{5}/u;

export function profileColumn({ rows }: RawRows, column: number): ColumnProfile {
  const cells: string[] = [];
  for (let row = 0; row < rows.length && cells.length < SAMPLE_CELLS; row++)
    if (!isEmptyCell(rows[row][column])) cells.push(rows[row][column]);
  const phrases = new Set(cells.filter((cell) => PHRASE.test(cell) && !/^[[{]/.test(cell)));
  return {
    column,
    hasWords: cells.some((cell) => /\p{L}{2}/u.test(cell)),
    isProse: phrases.size > cells.length / 2,
    length: sumOf(cells, ({ length }) => length) / Math.max(1, cells.length),
  };
}
