import { type ParsedElementInfo, Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { AdtopicError } from "../../errors.js";
import type { Input } from "../bytes/input.js";
import { MAX_DEPTH, MAX_ROW_BYTES, nestedTooDeep, rowTooLong } from "../bytes/limits.js";
import { RecordFlattener } from "./flatten-records.js";
import { jsonError, LIST_FIELDS } from "./json-lines.js";
import type { RowBlock } from "./row-block.js";

const LIST_FIELD = new RegExp(`^(${LIST_FIELDS})$`, "i");

class ExactTokenizer extends Tokenizer {
  /** Ad ids can be too long for a double, so long integers stay text. */
  protected override parseNumber(text: string): number {
    return /^-?\d{16,}$/.test(text) ? (text as unknown as number) : Number(text);
  }
}

/** Streams the records of an array, of a list in an outer object, or objects that follow one another. */
export async function* readJsonDocument(input: Input): AsyncGenerator<RowBlock> {
  const table = new RecordFlattener(input);
  const tokenizer = new ExactTokenizer({ separator: "" });
  const parser = new TokenParser({ separator: "" });
  let line = 1;
  let depth = 0;
  let recordSize = 0;
  let hasList = false;

  tokenizer.onToken = (token) => {
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) depth++;
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_DEPTH) throw nestedTooDeep(input, line);
    parser.write(token);
  };
  parser.onValue = (element) => {
    const { value, key, parent, stack } = element;
    // `{"ads": []}` is an empty list of records, and not one record.
    if (stack.length === 1 && Array.isArray(value) && value.length === 0)
      hasList ||= LIST_FIELD.test(String(key)) && Object.keys(parent ?? {}).length === 1;
    if (stack.length === 0) {
      if (!hasList && !Array.isArray(value)) table.add(value, line);
      hasList = false;
    } else if (isListedRecord(element)) {
      table.add((parent as unknown[]).pop(), line);
      hasList = true;
    } else return;
    recordSize = 0;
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
  } catch (error) {
    if (error instanceof AdtopicError) throw error;
    const reason = (error as Error).message.replace(/ (at position|in state) .*/s, "").slice(0, 100);
    throw jsonError(input, line, reason);
  }
}

/** A list of strings beside other fields belongs to one record, such as an ad's keywords. */
function isListedRecord({ value, parent, stack }: ParsedElementInfo): boolean {
  if (!Array.isArray(parent) || stack.length > 2) return false;
  if (stack.length === 1) return true;
  const { key, value: outer } = stack[1];
  return LIST_FIELD.test(String(key)) && (typeof value === "object" || Object.keys(outer ?? {}).length === 1);
}
