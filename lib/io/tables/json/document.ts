import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { AdtopicError } from "../../../errors.js";
import type { Input } from "../../bytes/input.js";
import { MAX_DEPTH, MAX_ROW_BYTES, nestedTooDeep, rowTooLong } from "../../bytes/limits.js";
import type { ColumnTest } from "../columns.js";
import { RecordFlattener } from "../flatten-records.js";
import type { RowBlock } from "../row-block.js";
import { jsonError } from "./lines.js";
import { isObject, RecordFinder } from "./records.js";

/** An object is held whole up to this size. Past it, the records of its list are passed on as they come. */
const MAX_HELD_BYTES = MAX_ROW_BYTES / 4;

class ExactTokenizer extends Tokenizer {
  /** Ad ids can be too long for a double, so long integers stay text. */
  protected override parseNumber(text: string): number {
    return /^-?\d{16,}$/.test(text) ? (text as unknown as number) : Number(text);
  }
}

/** Streams the records of an array, of a list in an outer object, or objects that follow one another. */
export async function* readJsonDocument(input: Input, isKnown: ColumnTest): AsyncGenerator<RowBlock> {
  const table = new RecordFlattener(input);
  const tokenizer = new ExactTokenizer({ separator: "" });
  const parser = new TokenParser({ separator: "" });
  let line = 1;
  let depth = 0;
  let recordSize = 0;
  const finder = new RecordFinder(isKnown);
  const lineOf = new WeakMap<object, number>();
  /** The list whose records are being passed on, in the latest outer object. */
  let streamed: unknown[] | undefined;
  /** The latest long list that holds no records. */
  let declined: unknown[] | undefined;
  /** The file's first object, while it may be the only one. */
  let first: unknown;
  let count = 0;

  const add = (record: unknown) => table.add(record, (isObject(record) && lineOf.get(record)) || line);
  const addRecordsOf = (value: unknown, isAlone = false) => {
    for (const record of finder.recordsOf(value, isAlone) ?? (streamed ? [] : [value])) add(record);
    streamed = undefined;
  };

  tokenizer.onToken = (token) => {
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) depth++;
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_DEPTH) throw nestedTooDeep(input, line);
    parser.write(token);
  };
  parser.onValue = ({ value, parent, stack }) => {
    if (isObject(value)) lineOf.set(value, line);
    if (stack.length === 0) {
      if (first !== undefined) addRecordsOf(first);
      first = undefined;
      if (count++ === 0 && !streamed && isAmbiguous(value)) first = value;
      else if (!Array.isArray(value)) addRecordsOf(value);
    } else if (!Array.isArray(parent)) return;
    else if (stack.length === 1) addRecordsOf(parent.pop());
    else if (parent === streamed) add(parent.pop());
    else if (recordSize <= MAX_HELD_BYTES || !startStreaming(parent, stack)) return;
    recordSize = 0;
  };
  const isAmbiguous = (value: unknown) =>
    finder.recordsOf(value, true) !== undefined && finder.recordsOf(value) === undefined;
  /** Passes on the records so far, if the open list holds records and lies in no other list but the file's own. */
  const startStreaming = (list: unknown[], stack: readonly { value?: unknown }[]): boolean => {
    const outer = stack[stack.length - 1].value;
    if (list === declined || !isObject(outer) || stack.slice(2).some(({ value }) => Array.isArray(value)))
      return false;
    const lists = isObject(list[0]) || typeof list[0] === "string" ? finder.recordLists(outer, true) : [];
    if (!lists.includes(list)) {
      declined = list;
      return false;
    }
    for (const record of lists.flatMap((own) => own.splice(0))) add(record);
    streamed = list;
    return true;
  };

  try {
    for await (const chunk of input.chunks) {
      // Line by line, so that an error can name its line.
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(0x0a, start) + 1 || chunk.length;
        recordSize += end - start;
        tokenizer.write(chunk.subarray(start, end));
        if (recordSize > MAX_ROW_BYTES) throw rowTooLong(input, line);
        if (chunk[end - 1] === 0x0a) line++;
        start = end;
      }
      yield table.take();
    }
    if (depth > 0) throw new Error("the file ends too early");
    tokenizer.end();
    if (first !== undefined) addRecordsOf(first, true);
    yield table.take();
  } catch (error) {
    if (error instanceof AdtopicError) throw error;
    const reason = (error as Error).message.replace(/ (at position|in state) .*/s, "").slice(0, 100);
    throw jsonError(input, line, reason);
  }
}
