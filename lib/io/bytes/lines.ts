import type { TextBatch } from "../../text/text-batch.js";
import { decode } from "./encoding.js";
import type { Input } from "./input.js";
import { MAX_ROW_BYTES, rowTooLong } from "./limits.js";

const LF = 0x0a;
const CR = 0x0d;
/** For parsers: a third of `CHUNK_BYTES`. V8 allocates larger strings slowly, and small blocks add overhead. */
export const PARSE_BLOCK_BYTES = 86 * 1024;

type LineSource = Pick<Input, "name" | "head" | "chunks">;

/** Whole lines, each ending in a line feed. */
export interface LineBlock extends TextBatch {
  readonly bytes: Buffer;
  /** Counted from 1. */
  readonly firstLine: number;
}

/** Yields whole lines as soon as they arrive, in blocks of about `maxBytes` at most. They double from `firstBytes`. */
export async function* readLineBlocks(
  input: LineSource,
  maxBytes = MAX_ROW_BYTES,
  firstBytes = maxBytes,
): AsyncGenerator<LineBlock> {
  let pending: Buffer[] = [];
  let pendingSize = 0;
  let firstLine = 1;
  const takeBlock = (last: Buffer): LineBlock => {
    const bytes = Buffer.concat([...pending, last]);
    const block = { bytes, ends: new Uint32Array(findLineEnds(bytes)), firstLine };
    // Only the first line can be longer than `maxBytes`.
    if (block.ends[0] > MAX_ROW_BYTES) throw rowTooLong(input, firstLine);
    firstLine += block.ends.length;
    pending = [];
    pendingSize = 0;
    return block;
  };

  const hasCrLineEnds = endsLinesWithCr(input.head);
  let size = firstBytes;
  for await (const whole of input.chunks) {
    for (let start = 0; start < whole.length; start += size, size = Math.min(2 * size, maxBytes)) {
      let chunk = whole.subarray(start, start + size);
      if (hasCrLineEnds) chunk = chunk.map((byte) => (byte === CR ? LF : byte)) as Buffer;
      const end = chunk.lastIndexOf(LF) + 1;
      if (end > 0) yield takeBlock(chunk.subarray(0, end));
      pending.push(chunk.subarray(end));
      pendingSize += chunk.length - end;
      if (pendingSize > MAX_ROW_BYTES) throw rowTooLong(input, firstLine);
    }
  }
  if (pendingSize > 0) yield takeBlock(Buffer.of(LF));
}

/** Streams the lines that are not blank, as strings, each with its number. */
export async function* readLines(input: LineSource): AsyncGenerator<{ text: string; line: number }[]> {
  for await (const block of readLineBlocks(input, PARSE_BLOCK_BYTES)) {
    const lines = splitLines(block).map((text, index) => ({ text, line: block.firstLine + index }));
    yield lines.filter(({ text }) => text.trim() !== "");
  }
}

/** The lines of a block as strings, without their line ends. */
export function splitLines({ bytes, ends }: LineBlock): string[] {
  return decode(bytes).split(bytes.includes(CR) ? /\r?\n/ : "\n", ends.length);
}

function findLineEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  for (let end = bytes.indexOf(LF); end >= 0; end = bytes.indexOf(LF, end + 1)) ends.push(end);
  return ends;
}

/** Whether lone carriage returns outnumber line feeds, as in the files of Excel for Mac. */
function endsLinesWithCr(head: string): boolean {
  return (head.match(/\r(?!\r*\n)/g)?.length ?? 0) > (head.match(/\n/g)?.length ?? 0);
}
