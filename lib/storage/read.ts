import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Engine, FileImage } from "../engine/engine.js";
import { AdtopicError, fileError, locatedAt } from "../errors.js";
import { checkBytes, checkHeader, HEADER_SIZE } from "./container.js";

export interface ModelFile<Contents> {
  readonly image: FileImage;
  readonly contents: Contents;
}

/**
 * Loads a model file and checks its bytes, then has `parse` read and check its contents. Unless `inPlace`, the
 * checks run on a private copy, so nothing can change what they have passed.
 */
export function readModelFile<Contents>(
  path: string,
  engine: Engine,
  inPlace: boolean,
  parse: (buffer: ArrayBufferLike) => Contents,
): ModelFile<Contents> {
  let image: FileImage | undefined;
  try {
    checkFileHeader(path);
    image = engine.load(path, inPlace);
    checkBytes(image.buffer);
    return { image, contents: parse(image.buffer) };
  } catch (error) {
    image?.close();
    throw error instanceof AdtopicError ? locatedAt(path, error) : fileError("read", path, error);
  }
}

/** Only an early refusal: the path may lead to another file by the time it is loaded, so `checkBytes` repeats it. */
function checkFileHeader(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const header = Buffer.alloc(HEADER_SIZE);
    readSync(descriptor, header, { position: 0 });
    checkHeader(header, size);
  } finally {
    closeSync(descriptor);
  }
}
