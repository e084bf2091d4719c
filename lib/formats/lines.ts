import type { TextBatch } from "../text/text-batch.js";
import { decode } from "./encoding.js";
import type { Input } from "./input.js";
import { MAX_ROW_BYTES, rowTooLong } from "./limits.js";

const LF = 0x0a;
const CR = 0x0d;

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
    // A buffer of its own, which can be transferred to a thread.
    const bytes = Buffer.allocUnsafeSlow(pendingSize + last.length);
    let size = 0;
    for (const part of [...pending, last]) size += part.copy(bytes, size);
    const block = { bytes, ends: findLineEnds(bytes, `${input.name}, line`, firstLine), firstLine };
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

/** The lines of a block as strings, without their line ends. */
export function splitLines({ bytes }: LineBlock): string[] {
  return decode(bytes)
    .split(bytes.includes(CR) ? /\r?\n/ : "\n")
    .slice(0, -1);
}

let scratch = new Uint32Array(0);

function findLineEnds(bytes: Buffer, place: string, firstLine: number): Uint32Array {
  if (scratch.length < bytes.length) scratch = new Uint32Array(bytes.length * 2);
  let count = 0;
  for (let start = 0; start < bytes.length; count++) {
    const end = bytes.indexOf(LF, start);
    if (end - start > MAX_ROW_BYTES) throw rowTooLong(`${place} ${firstLine + count}`);
    scratch[count] = end;
    start = end + 1;
  }
  return scratch.slice(0, count);
}

/** Excel for Mac still writes such files. A few stray carriage returns end no line. */
function endsLinesWithCr(head: string): boolean {
  return (head.match(/\r(?!\r*\n)/g)?.length ?? 0) > (head.match(/\n/g)?.length ?? 0);
}

async function* crToLf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield chunk.map((byte) => (byte === CR ? LF : byte)) as Buffer;
}
