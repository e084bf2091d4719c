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
    image = loadImage(path, engine, inPlace);
    checkBytes(image.buffer);
    return { image, contents: parse(image.buffer) };
  } catch (error) {
    image?.close();
    throw error instanceof AdtopicError ? locatedAt(path, error) : fileError("read", path, error);
  }
}

function loadImage(path: string, engine: Engine, inPlace: boolean): FileImage {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const header = Buffer.alloc(HEADER_SIZE);
    readSync(descriptor, header, { position: 0 });
    checkHeader(header, size);
    return engine.load(descriptor, size, inPlace);
  } finally {
    closeSync(descriptor);
  }
}
