import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Engine, FileImage } from "../engine.js";
import { TsSearcher } from "./searcher.js";

const MAX_READ_BYTES = 2 ** 30;

function readShared(path: string): SharedArrayBuffer {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const buffer = new SharedArrayBuffer(size);
    for (let done = 0, read = 1; done < size && read > 0; done += read) {
      const rest = new Uint8Array(buffer, done, Math.min(size - done, MAX_READ_BYTES));
      read = readSync(descriptor, rest, { position: done });
    }
    return buffer;
  } finally {
    closeSync(descriptor);
  }
}

function imageOf(buffer: SharedArrayBuffer): FileImage {
  return { buffer, handle: buffer, close: () => {} };
}

export const tsEngine: Engine = {
  name: "ts",
  kernel: "typescript",

  // JavaScript cannot map files, so the image is a copy even when asked for in place.
  load: (path) => imageOf(readShared(path)),
  join: (handle) => imageOf(handle as SharedArrayBuffer),
  searcher: (index) => new TsSearcher(index),
};
