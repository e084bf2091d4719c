import { type Input, lineError } from "../bytes/input.js";
import { limitError, MAX_DEPTH, nestedTooDeep } from "../bytes/limits.js";
import { checkWidth } from "./apply-header.js";
import { type RowBlock, resize } from "./row-block.js";

const MAX_FIELD_NAME = 1000;

/**
 * Turns JSON or XML records into rows. A nested field becomes the column `outer.inner`, a list stays
 * JSON, and a bare string is the field `text`.
 */
export class RecordFlattener {
  private header: string[] = [];
  private readonly columns = new Map<string, number>();
  private readonly rows: string[][] = [];
  private readonly lines: number[] = [];
  private readonly fields: number[][] = [];

  constructor(private readonly input: Input) {}

  /** `order` lists its fields, since an object puts names such as "2026" first. */
  add(record: unknown, line: number, order?: readonly string[]): void {
    const fields = typeof record === "string" ? { text: record } : (record ?? {});
    if (typeof fields !== "object" || Array.isArray(fields)) {
      throw lineError(this.input, line, "a record must be an object or a string");
    }
    const row = this.header.map(() => "");
    this.rows.push(row);
    this.lines.push(line);
    const own: number[] = [];
    this.fields.push(own);
    const object = fields as Record<string, unknown>;
    if (!order) this.flatten(object, row, own, "", 1);
    else for (const name of order) this.flatten({ [name]: object[name] }, row, own, "", 1);
  }

  /** The rows added since the last call. */
  take(): RowBlock {
    const { header, rows, lines, fields } = this;
    return {
      header,
      rows: rows.splice(0).map((row) => resize(row, header.length)),
      lines: lines.splice(0),
      fields: fields.splice(0),
    };
  }

  private flatten(
    fields: Record<string, unknown>,
    row: string[],
    own: number[],
    prefix: string,
    depth: number,
  ): void {
    for (const key in fields) {
      const value = fields[key];
      const name = depth === 1 ? key : prefix + key;
      this.checkDepth(value, depth);
      if (typeof value === "object" && value !== null && !Array.isArray(value)) {
        this.flatten(value as Record<string, unknown>, row, own, `${name}.`, depth + 1);
      } else {
        const column = this.columns.get(name) ?? this.addColumn(name);
        own.push(column);
        row[column] = typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
      }
    }
  }

  private addColumn(name: string): number {
    if (name.length > MAX_FIELD_NAME)
      throw limitError(`${this.input.name} has a field whose name is over ${MAX_FIELD_NAME} characters`);
    this.columns.set(name, this.header.length);
    this.header = checkWidth(this.input.name, [...this.header, name]);
    return this.header.length - 1;
  }

  private checkDepth(value: unknown, depth: number): void {
    if (typeof value !== "object" || value === null) return;
    if (depth >= MAX_DEPTH) throw nestedTooDeep(this.input, this.lines[this.lines.length - 1]);
    for (const inner of Object.values(value)) this.checkDepth(inner, depth + 1);
  }
}
