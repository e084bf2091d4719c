import { type Input, lineError } from "../bytes/input.js";
import { MAX_DEPTH, nestedTooDeep } from "../bytes/limits.js";
import type { RowBlock } from "./cells.js";
import { checkWidth } from "./header.js";

/**
 * Lays JSON or XML records out as a table. A nested field becomes the column `outer.inner`, a list stays
 * JSON, and a bare string is the field `text`.
 */
export class RecordTable {
  header: string[] = [];
  private readonly columns = new Map<string, number>();
  private rows: string[][] = [];
  private lines: number[] = [];

  constructor(private readonly input: Input) {}

  add(record: unknown, line: number): void {
    const fields = typeof record === "string" ? { text: record } : (record ?? {});
    if (typeof fields !== "object" || Array.isArray(fields)) {
      throw lineError(this.input, line, "a record must be an object or a string");
    }
    const row = new Array<string>(this.header.length).fill("");
    this.addRow(row, line);
    this.spread(fields as Record<string, unknown>, row, "", 1);
  }

  addRow(row: string[], line: number): void {
    this.rows.push(row);
    this.lines.push(line);
  }

  /** The rows added since the last call. */
  take(): RowBlock {
    const { header, rows, lines } = this;
    for (const row of rows) while (row.length < header.length) row.push("");
    this.rows = [];
    this.lines = [];
    return { header, rows, lines };
  }

  private spread(fields: Record<string, unknown>, row: string[], prefix: string, depth: number): void {
    let guess = 0;
    for (const key in fields) {
      const value = fields[key];
      const name = depth === 1 ? key : prefix + key;
      if (typeof value === "object" && value !== null) {
        this.checkDepth(value, depth);
        if (!Array.isArray(value)) {
          this.spread(value as Record<string, unknown>, row, `${name}.`, depth + 1);
          continue;
        }
      }
      // Records nearly always list their fields in one order.
      const column = this.header[guess] === name ? guess : this.columnOf(name, row);
      row[column] = typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
      guess = column + 1;
    }
  }

  private columnOf(name: string, row: string[]): number {
    let column = this.columns.get(name);
    if (column === undefined) {
      column = row.push("") - 1;
      this.columns.set(name, column);
      this.header = checkWidth(this.input.name, [...this.header, name]);
    }
    return column;
  }

  private checkDepth(value: unknown, depth: number): void {
    if (typeof value !== "object" || value === null) return;
    if (depth >= MAX_DEPTH) throw nestedTooDeep(`${this.input.name}, line ${this.lines.at(-1)}`);
    for (const inner of Object.values(value)) this.checkDepth(inner, depth + 1);
  }
}
