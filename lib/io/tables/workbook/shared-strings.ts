import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileError } from "../../../errors.js";
import { packTexts, type TextBatch, textAt } from "../../../text/text-batch.js";

const STRINGS_PER_BATCH = 4096;
const MAX_BYTES_IN_MEMORY = 64 * 2 ** 20;

/** A batch whose bytes lie at `offset` in the temporary file. */
interface StoredBatch {
  readonly ends: Uint32Array;
  readonly offset: number;
}

/**
 * The strings that a workbook's cells refer to by number, in any order. They are kept as UTF-8, and past
 * `memoryBytes` in a temporary file.
 */
export class SharedStrings {
  private readonly batches: (TextBatch | StoredBatch)[] = [];
  private readonly pending: string[] = [];
  private held = 0;
  private stored = 0;
  private descriptor?: number;

  constructor(private readonly memoryBytes = MAX_BYTES_IN_MEMORY) {}

  add(text: string): void {
    if (this.pending.push(text) < STRINGS_PER_BATCH) return;
    const batch = packTexts(this.pending.splice(0));
    this.held += batch.bytes.length;
    this.batches.push(this.held <= this.memoryBytes ? batch : this.store(batch));
  }

  /** `undefined` if there is no such string. */
  get(number: number): string | undefined {
    const place = Math.floor(number / STRINGS_PER_BATCH);
    const index = number % STRINGS_PER_BATCH;
    if (place === this.batches.length) return this.pending[index];
    const batch = this.batches[place];
    if (batch?.ends[index] === undefined) return undefined;
    if ("bytes" in batch) return textAt(batch, index);
    const start = index === 0 ? 0 : batch.ends[index - 1] + 1;
    const bytes = Buffer.allocUnsafe(batch.ends[index] - start);
    readSync(this.descriptor as number, bytes, 0, bytes.length, batch.offset + start);
    return bytes.toString();
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private store({ bytes, ends }: TextBatch): StoredBatch {
    try {
      if (this.descriptor === undefined) {
        const path = join(tmpdir(), `adtopic-${randomUUID()}`);
        this.descriptor = openSync(path, "wx+", 0o600);
        // Without a name, the file goes when it is closed, however the process ends.
        unlinkSync(path);
      }
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      throw fileError("write", `a temporary file in ${tmpdir()}`, error);
    }
    this.stored += bytes.length;
    return { ends, offset: this.stored - bytes.length };
  }
}
