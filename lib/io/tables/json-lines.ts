import { type Input, lineError } from "../bytes/input.js";
import { readLines } from "../bytes/lines.js";
import { RecordFlattener } from "./flatten-records.js";
import type { RowBlock } from "./row-block.js";

/** Matches strings, so that their digits are skipped, and captures integers too long for a double. */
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

export async function* readJsonLines(input: Input): AsyncGenerator<RowBlock> {
  const table = new RecordFlattener(input);
  for await (const lines of readLines(input)) {
    for (const { text, line } of lines) table.add(parseLine(input, text, line), line);
    yield table.take();
  }
}

function parseLine(input: Input, text: string, line: number): unknown {
  try {
    const record = JSON.parse(text);
    if (!hasRoundedNumber(record)) return record;
    return JSON.parse(text.replace(STRING_OR_LONG_NUMBER, (all, digits) => (digits ? `"${digits}"` : all)));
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
