import {
  accessSync,
  constants,
  fstatSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { open, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { AdtopicError, fileError } from "../../errors.js";

/** Where results go. */
export interface Output<Data = Uint8Array | string> {
  /** Await each write before the next, or before reusing `data`. A closed pipe rejects with the system's `EPIPE` as `cause`. */
  write(data: Data): Promise<void>;
}

/** A temporary file, which takes the place of the target only on `commit`. */
interface FileOutput extends Output {
  /** With `sync`, the bytes reach the disk first, so that a power cut leaves the old file or the new one. */
  commit(sync: boolean): Promise<void>;
  /** Leaves an existing file as it was. It does nothing after `commit`, so it suits a `finally`. */
  discard(): Promise<void>;
}

/**
 * Gives `write` a file, a stream, or standard output for no path or `-`. A file appears only if all goes well,
 * and never in place of one of the `inputs` that are paths. Among those, `-` is standard input.
 */
export async function withOutput(
  target: string | Writable | undefined,
  inputs: readonly unknown[],
  write: (output: Output) => Promise<unknown>,
  { sync = false } = {},
): Promise<void> {
  if (typeof target === "object") return void (await write(streamOutput(target, "the stream")));
  refuseInputAsOutput(target, inputs);
  if (target === undefined || target === "-")
    return void (await write(streamOutput(process.stdout, "standard output")));
  const output = await failingAs(target, () => fileOutput(target));
  try {
    await write(output);
    await output.commit(sync);
  } finally {
    await output.discard();
  }
}

/** Compares files, not names, so links and redirections are caught too. */
export function refuseInputAsOutput(path: string | undefined, inputs: readonly unknown[]): void {
  const output = statOf(path ?? "-", 1);
  if (!output?.isFile()) return;
  for (const input of inputs.filter((input) => typeof input === "string")) {
    const stats = statOf(input, 0);
    if (stats?.dev === output.dev && stats.ino === output.ino) {
      const name = input === "-" ? "the file on standard input" : input;
      throw new AdtopicError("INVALID_OPTION", `the output would overwrite ${name}, which is an input`);
    }
  }
}

function statOf(path: string, standardDescriptor: number): Stats | undefined {
  try {
    return path === "-" ? fstatSync(standardDescriptor) : statSync(path);
  } catch {
    // Whoever opens the file reports why that fails.
    return undefined;
  }
}

const ignore = (): void => {};

function streamOutput(stream: Writable, name: string): Output {
  // Each write's callback reports its failure, but an `error` event with no listener would end the process.
  stream.off("error", ignore).on("error", ignore);
  return {
    write: (data) =>
      new Promise((resolve, reject) => {
        // Copied for a caller's stream, which may keep the buffer after we have reused it.
        stream.write(stream === process.stdout ? data : Buffer.from(data), (error) =>
          error ? reject(fileError("write", name, error)) : resolve(),
        );
      }),
  };
}

async function fileOutput(path: string): Promise<FileOutput> {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe is written directly: it cannot be renamed over, and has no old content to protect.
  const isDirect = existing !== undefined && !existing.isFile();
  const target = existing?.isFile() ? realpathSync(path) : path;
  if (existing) accessSync(target, constants.W_OK);
  const draft = join(
    dirname(target),
    `.${basename(target).slice(0, 50)}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const removeDraft = () => {
    process.off("exit", removeDraft);
    if (!isDirect) rmSync(draft, { force: true });
  };
  // Created synchronously, so that no signal handler can exit before `removeDraft` is registered.
  if (!isDirect) writeFileSync(draft, "", { flag: "wx", mode: existing?.mode });
  process.on("exit", removeDraft);
  const file = await (isDirect ? open(path, "w") : open(draft, "r+"));
  if (existing && !isDirect) await file.chmod(existing.mode);
  return {
    write: (data) => failingAs(path, () => file.writeFile(data)),
    commit: (sync) =>
      failingAs(path, async () => {
        if (sync && !isDirect) await file.sync();
        await file.close();
        if (!isDirect) await rename(draft, target);
        process.off("exit", removeDraft);
      }),
    discard: () => file.close().finally(removeDraft),
  };
}

async function failingAs<T>(path: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw fileError("write", path, error);
  }
}
