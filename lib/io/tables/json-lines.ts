import { decode } from "../bytes/encoding.js";
import { type Input, lineError } from "../bytes/input.js";
import { piecesOf, readLineBlocks } from "../bytes/lines.js";
import type { RowBlock, Shortcut } from "./cells.js";
import { RecordTable } from "./flatten.js";
import { FlatShape } from "./json-shape.js";

/** A string, to step over it, or a whole number too long for a double. */
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g;

/** The fields under which an outer object may list the records. */
export const LIST_FIELDS =
  "ads|items|rows|results|data|records|products|offers|documents|keywords|queries|categories";

/** Whether JSON has a record on each line, as opposed to one array or objects that span lines. */
export function isJsonLines({ name, head }: Input): boolean {
  const [first, ...others] = head.trim().split(/[\r\n]+/);
  if (first.startsWith("[") || /^\{\s*$/.test(first)) return false;
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(name)) return true;
  if (others.length === 0) return !new RegExp(`"(${LIST_FIELDS})"\\s*:\\s*\\[`, "i").test(first);
  return !/[[{,:]\s*$/.test(first);
}

export async function* readJsonLines(input: Input, shortcut?: Shortcut): AsyncGenerator<RowBlock> {
  const table = new RecordTable(input);
  let shape: FlatShape | undefined;
  let nextAttempt = 0;
  for await (const block of readLineBlocks(input)) {
    for (const { bytes, firstLine, hasMore } of piecesOf(block)) {
      const text = shortcut?.(bytes) ? "" : decode(bytes);
      for (let start = 0, line = firstLine; start < text.length; line++) {
        const row = shape?.match(text, start);
        if (shape && row) {
          table.addRow(row, line);
          start = shape.end;
          continue;
        }
        const json = text.slice(start, text.indexOf("\n", start));
        start += json.length + 1;
        if (json.trim() === "") continue;
        const record = parseLine(input, json, line);
        table.add(record, line);
        // Compiling a pattern is slow, so it is tried ever more rarely.
        if (line >= nextAttempt) {
          shape = new FlatShape(record, table.header);
          nextAttempt = line * 2;
        }
      }
      yield { ...table.take(), hasMore };
    }
  }
}

function parseLine(input: Input, text: string, line: number): unknown {
  try {
    const record = JSON.parse(text);
    if (!hasRoundedNumber(record)) return record;
    return JSON.parse(
      text.replace(STRING_OR_LONG_NUMBER, (match, digits) => (digits ? `"${digits}"` : match)),
    );
  } catch (error) {
    throw lineError(input, line, `not valid JSON: ${(error as Error).message.replace(/\p{Cc}/gu, " ")}`);
  }
}

/** Ad ids outgrow doubles, and must keep every digit. */
function hasRoundedNumber(record: unknown, depth = 0): boolean {
  if (typeof record === "number") return Math.abs(record) > Number.MAX_SAFE_INTEGER;
  if (typeof record !== "object" || depth > 8) return false;
  for (const key in record) {
    const value = (record as Record<string, unknown>)[key];
    if (typeof value !== "string" && hasRoundedNumber(value, depth + 1)) return true;
  }
  return false;
}
