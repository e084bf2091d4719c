import { type TextBatch, textStart } from "../../text/text-batch.js";
import { decode } from "./encoding.js";
import type { Input } from "./input.js";
import { MAX_ROW_BYTES, rowTooLong } from "./limits.js";

const LF = 0x0a;
const CR = 0x0d;
/** V8 gives a string over 128 KiB pages of its own, which costs more than parsing it. */
const PIECE_BYTES = 32 * 1024;

/** Whole lines, each ending in a line feed. */
export interface LineBlock extends TextBatch {
  readonly bytes: Buffer;
  /** Counted from 1. */
  readonly firstLine: number;
}

/** Yields whatever whole lines have arrived, so a slow pipe is never kept waiting. */
export async function* readLineBlocks(
  input: Pick<Input, "name" | "head" | "chunks">,
): AsyncGenerator<LineBlock> {
  let pending: Buffer[] = [];
  let pendingSize = 0;
  let firstLine = 1;
  const takeBlock = (last: Buffer): LineBlock => {
    const bytes = concatenate([...pending, last]);
    const block = { bytes, ends: findLineEnds(bytes), firstLine };
    if (bytes.length > MAX_ROW_BYTES) {
      const long = block.ends.findIndex((end, index) => end - textStart(block, index) > MAX_ROW_BYTES);
      if (long >= 0) throw rowTooLong(`${input.name}, line ${firstLine + long}`);
    }
    firstLine += block.ends.length;
    pending = [];
    pendingSize = 0;
    return block;
  };

  for await (const chunk of endsLinesWithCr(input.head) ? crToLf(input.chunks) : input.chunks) {
    const end = chunk.lastIndexOf(LF) + 1;
    if (end > 0) yield takeBlock(chunk.subarray(0, end));
    pending.push(chunk.subarray(end));
    pendingSize += chunk.length - end;
    if (pendingSize > MAX_ROW_BYTES) throw rowTooLong(`${input.name}, line ${firstLine}`);
  }
  if (pendingSize > 0) yield takeBlock(Buffer.of(LF));
}

/** Whole lines of a block, few enough to decode at once. */
export interface Piece {
  readonly bytes: Buffer;
  readonly firstLine: number;
  readonly lineCount: number;
  /** Whether the next piece has already arrived. */
  readonly hasMore: boolean;
}

/** The lines from `startLine` on. */
export function* piecesOf({ bytes, ends, firstLine }: LineBlock, startLine = 1): Generator<Piece> {
  for (let first = Math.max(0, startLine - firstLine), last = first; first < ends.length; first = ++last) {
    const start = first === 0 ? 0 : ends[first - 1] + 1;
    while (last + 1 < ends.length && ends[last + 1] - start < PIECE_BYTES) last++;
    yield {
      bytes: bytes.subarray(start, ends[last] + 1),
      firstLine: firstLine + first,
      lineCount: last - first + 1,
      hasMore: last + 1 < ends.length,
    };
  }
}

/** The lines of a block as strings, without their line ends. */
export function splitLines(block: LineBlock): string[] {
  const lineEnd = block.bytes.includes(CR) ? /\r?\n/ : "\n";
  const lines: string[] = [];
  for (const { bytes } of piecesOf(block)) lines.push(...decode(bytes).split(lineEnd).slice(0, -1));
  return lines;
}

/** Unlike `Buffer.concat`, never shares Node's pool, so the result can be transferred to a thread. */
export function concatenate(parts: readonly Buffer[]): Buffer {
  const bytes = Buffer.allocUnsafeSlow(parts.reduce((size, part) => size + part.length, 0));
  let size = 0;
  for (const part of parts) size += part.copy(bytes, size);
  return bytes;
}

export function findLineEnds(bytes: Buffer): Uint32Array {
  return new Uint32Array(listLineEnds(bytes));
}

function listLineEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  for (let end = bytes.indexOf(LF); end >= 0; end = bytes.indexOf(LF, end + 1)) ends.push(end);
  return ends;
}

/** Excel for Mac still writes such files. A few stray carriage returns end no line. */
function endsLinesWithCr(head: string): boolean {
  return (head.match(/\r(?!\r*\n)/g)?.length ?? 0) > (head.match(/\n/g)?.length ?? 0);
}

async function* crToLf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield chunk.map((byte) => (byte === CR ? LF : byte)) as Buffer;
}
