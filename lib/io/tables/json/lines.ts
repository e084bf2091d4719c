import { type Input, lineError } from "../../bytes/input.js";
import { readLines } from "../../bytes/lines.js";
import type { ColumnTest } from "../columns.js";
import { RecordFlattener } from "../flatten-records.js";
import type { RowBlock } from "../row-block.js";
import { bidRecordsOf } from "./bid-responses.js";
import { RecordFinder } from "./records.js";

/** Matches strings, so that they are skipped. Captures integers too long for a double, and Python's `NaN`. */
const STRING_OR_ODD_NUMBER =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])|(NaN|-?Infinity)/g;

/** Whether JSON has an object on each line, as opposed to one array, one page or objects that span lines. */
export function isJsonLines({ name, head }: Input): boolean {
  const [first, ...others] = head.trim().split(/[\r\n]+/);
  if (first.startsWith("[") || /^\{\s*$/.test(first)) return false;
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(name)) return true;
  if (others.length === 0) return !/"\s*:\s*[[{]/.test(first);
  return !/[[{,:]\s*$/.test(first);
}

export async function* readJsonLines(input: Input, isKnown: ColumnTest): AsyncGenerator<RowBlock> {
  const table = new RecordFlattener(input);
  const finder = new RecordFinder(isKnown);
  for await (const lines of readLines(input)) {
    for (const { text, line } of lines) {
      const value = parseLine(input, text, line);
      const records = text.includes("[") ? finder.recordsOf(value) : bidRecordsOf(value);
      if (!records) table.add(value, line);
      else for (const record of records) table.add(record, line);
    }
    yield table.take();
  }
}

function parseLine(input: Input, text: string, line: number): unknown {
  try {
    const record = JSON.parse(text);
    if (!hasRoundedNumber(record)) return record;
  } catch {
    // It is parsed again below, which reports a fault that `NaN` does not explain.
  }
  try {
    return JSON.parse(
      text.replace(STRING_OR_ODD_NUMBER, (all, digits, nan) => (digits ? `"${digits}"` : nan ? "null" : all)),
    );
  } catch (error) {
    throw jsonError(input, line, (error as Error).message);
  }
}

export function jsonError(input: Input, line: number, reason: string): Error {
  return lineError(input, line, `not valid JSON: ${reason.replace(/\p{Cc}/gu, " ")}`);
}

/** Ad ids can be too long for a double, and must keep every digit. */
function hasRoundedNumber(record: unknown, depth = 0): boolean {
  if (typeof record === "number") return Math.abs(record) > Number.MAX_SAFE_INTEGER;
  if (typeof record !== "object" || depth > 8) return false;
  for (const key in record) if (hasRoundedNumber(record[key as keyof object], depth + 1)) return true;
  return false;
}
