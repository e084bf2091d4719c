import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import { AdtopicError, fileError } from "../../errors.js";
import { encode } from "../../storage/container.js";
import { openOutput, refuseInputAsOutput } from "./output.js";

/** Finds out before a long build, not after it. */
export function checkWritable(path: string, inputs: readonly string[]): void {
  refuseInputAsOutput(path, inputs);
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError("write", path, error);
  }
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new AdtopicError("IO_ERROR", `cannot write ${path}: it is a folder`);
}

/** Writes to a temporary name and renames, so the path always holds a whole model. Returns the size. */
export async function writeModelFile(path: string, contents: object): Promise<number> {
  const pieces = encode(contents);
  const output = await openOutput(path, []);
  try {
    for (const piece of pieces) await output.write(piece);
    await output.commit({ sync: true });
  } finally {
    await output.discard();
  }
  return pieces.reduce((size, piece) => size + piece.length, 0);
}
