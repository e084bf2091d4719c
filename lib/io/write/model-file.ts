import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import { sumOf } from "../../arrays.js";
import { AdtopicError, fileError } from "../../errors.js";
import type { ModelContents } from "../../model/contents.js";
import { MODEL_SCHEMA } from "../../model/schema.js";
import { encode } from "../../storage/container.js";
import { namesFormat } from "./endings.js";
import { type Output, refuseInputAsOutput, withOutput } from "./output.js";

/** Throws if `path` is one of the inputs or cannot be written, so that a long build fails before it starts. */
export function checkWritable(path: string, inputs: readonly unknown[]): void {
  refuseInputAsOutput(path, inputs);
  if (namesFormat(path)) {
    const advice = "its ending names another format than a model's; end it in .model";
    throw new AdtopicError("INVALID_OPTION", `cannot write ${path}: ${advice}`);
  }
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError("write", path, error);
  }
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new AdtopicError("IO_ERROR", `cannot write ${path}: it is a folder`);
}

/** Returns the file's size. */
export function writeModel(path: string, contents: ModelContents): Promise<number> {
  return writeContainer(path, MODEL_SCHEMA.write(contents));
}

/** Writes to a temporary name and renames, so the path always holds a whole file. */
export async function writeContainer(path: string, manifest: unknown): Promise<number> {
  const pieces = encode(manifest);
  const write = async (output: Output): Promise<void> => {
    for (const piece of pieces) await output.write(piece);
  };
  await withOutput(path, [], write, { sync: true });
  return sumOf(pieces, (piece) => piece.length);
}
