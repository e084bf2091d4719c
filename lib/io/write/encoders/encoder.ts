import type { Readable, Writable } from "node:stream";
import type { Output } from "../output.js";

/** Encodes what it is given, and writes that to another output. */
export interface Encoder<Data> extends Output<Data> {
  /** Writes the rest of the file. */
  end(): Promise<void>;
  /** Frees what it holds, whether or not it has ended. */
  destroy?(): void;
}

/** An encoder made of streams: what is written to `plain` comes out of `encoded`. */
export function writeThrough(
  plain: Writable,
  encoded: Readable,
  output: Output,
): Encoder<Uint8Array | string> {
  const copied = (async () => {
    for await (const chunk of encoded) await output.write(chunk);
  })();
  // A failure is reported by the next `write` or `end`.
  copied.catch(() => {});
  return {
    // If the output fails, nothing reads `encoded`, and the write may never be done.
    write: (data) => Promise.race([copied, new Promise<void>((done) => plain.write(data, () => done()))]),
    end() {
      plain.end();
      return copied;
    },
    destroy() {
      plain.destroy();
      encoded.destroy();
    },
  };
}
