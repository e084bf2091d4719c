import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { formatCell, printable } from "./escape.js";
import {
  BINARY_FORMATS,
  type BinaryFormat,
  type Cell,
  type Column,
  isBinaryFormat,
  type TablePart,
} from "./table.js";

export const RECORD_FORMATS = ["table", "json", "jsonl", "csv", "tsv", ...BINARY_FORMATS] as const;
export type RecordFormat = (typeof RECORD_FORMATS)[number];
export type TextFormat = Exclude<RecordFormat, BinaryFormat>;

/** The numbers that count something. A column's type goes by its name, so that it is the same in every file. */
const INTEGER_COLUMNS = "actual count documents level predicted rank row topN unjudged unknownLabels".split(
  " ",
);

/**
 * Formats a short list of records; as text, with a final line feed. In all but JSON, `columns` picks and orders
 * the fields, a list of names is printed as a path, and any other nested value as JSON.
 */
export function formatRecords(
  records: readonly object[],
  format: TextFormat,
  columns?: readonly string[],
): string;
export function formatRecords(
  records: readonly object[],
  format: RecordFormat,
  columns?: readonly string[],
): string | TablePart;
export function formatRecords(
  records: readonly object[],
  format: RecordFormat,
  columns: readonly string[] = [...new Set(records.flatMap(Object.keys))],
): string | TablePart {
  if (format === "json") return `${JSON.stringify(records)}\n`;
  if (format === "jsonl") return joinLines(records.map((record) => JSON.stringify(record)));
  const rows = records.map((record) => columns.map((name) => (record as Record<string, unknown>)[name]));
  if (isBinaryFormat(format)) return typedTable(columns, rows);
  if (columns.length === 0) return "";
  if (format === "table") return formatTable(columns, rows);
  const separator = format === "csv" ? "," : "\t";
  const formatRow = (row: readonly unknown[]) =>
    row.map((value) => formatCell(toText(value), separator)).join(separator);
  return joinLines([columns, ...rows].map(formatRow));
}

/** Lists of records, each under its title. Empty ones are left out. A binary format has one table, with the column `table`. */
export function formatTables(
  tables: readonly { readonly title: string; readonly rows: readonly object[] }[],
  format: RecordFormat = "table",
): string | TablePart {
  if (isBinaryFormat(format)) {
    const records = tables.flatMap(({ title, rows }) => rows.map((row) => ({ table: title, ...row })));
    return formatRecords(records, format);
  }
  return tables
    .filter(({ rows }) => rows.length > 0)
    .map(({ title, rows }) => `${title}\n${formatRecords(rows, format)}`)
    .join("\n");
}

function typedTable(names: readonly string[], values: unknown[][]): TablePart {
  const rows = values.map((row) => row.map(toCell));
  const typeOf = (name: string, column: number): Column["type"] => {
    const cells = rows.map((row) => row[column]).filter((cell) => cell !== null);
    if (INTEGER_COLUMNS.includes(name) && cells.every(Number.isInteger)) return "integer";
    return cells.length > 0 && cells.every((cell) => typeof cell === "number") ? "decimal" : "text";
  };
  return { columns: names.map((name, column) => ({ name, type: typeOf(name, column) })), rows };
}

function toCell(value: unknown): Cell {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  return toText(value) || null;
}

function formatTable(names: readonly string[], rows: unknown[][]): string {
  const columns = names.map((name, column) => {
    const values = rows.map((row) => row[column]);
    const numbers = values.filter((value) => typeof value === "number");
    const places = numbers.every(Number.isInteger) ? 0 : 4;
    const cells = [name, ...values].map((value) =>
      typeof value === "number" ? value.toFixed(places) : printable(toText(value)),
    );
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), 0);
    return cells.map((cell) => (numbers.length > 0 ? cell.padStart(width) : cell.padEnd(width)));
  });
  const lines = columns[0].map((_, row) => columns.map((cells) => cells[row]).join("  "));
  return joinLines(lines.map((line) => line.trimEnd()));
}

function toText(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value) && value.every((item) => typeof item === "string"))
    return value.join(PATH_SEPARATOR);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function joinLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
