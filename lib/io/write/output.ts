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
import { AdtopicError, fileError } from "../../errors.js";

/** Where results go. A file appears, or replaces the old one, only on `commit`. */
export interface Output {
  /** Await each write before the next. A closed pipe rejects with the system's `EPIPE` as `cause`. */
  write(data: Uint8Array | string): Promise<void>;
  /** With `sync`, the bytes reach the disk first, so that a power cut leaves the old file or the new one. */
  commit(options?: { readonly sync?: boolean }): Promise<void>;
  /** Leaves an existing file as it was. It does nothing after `commit`, so it suits a `finally`. */
  discard(): Promise<void>;
}

/** Opens a file, or standard output for no path or `-`. Among the `inputs`, `-` is standard input. */
export async function openOutput(path: string | undefined, inputs: readonly string[]): Promise<Output> {
  refuseInputAsOutput(path, inputs);
  if (path === undefined || path === "-") return standardOutput();
  return failingAs(path, () => fileOutput(path));
}

/** Compares files, not names, so links and redirections are caught too. */
export function refuseInputAsOutput(path: string | undefined, inputs: readonly string[]): void {
  const output = statOf(path ?? "-", 1);
  if (!output?.isFile()) return;
  for (const input of inputs) {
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

function standardOutput(): Output {
  // Each write reports its own failure; unheard, the event would end the process.
  process.stdout.on("error", () => {});
  return {
    write: (data) =>
      new Promise((resolve, reject) => {
        process.stdout.write(data, (error) =>
          error ? reject(fileError("write", "standard output", error)) : resolve(),
        );
      }),
    commit: async () => {},
    discard: async () => {},
  };
}

async function fileOutput(path: string): Promise<Output> {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe cannot be replaced, and holds nothing to lose.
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
  // Made at once, so that there is no moment when a signal would leave it behind.
  if (!isDirect) writeFileSync(draft, "", { flag: "wx", mode: existing?.mode });
  process.on("exit", removeDraft);
  const file = await (isDirect ? open(path, "w") : open(draft, "r+"));
  if (existing && !isDirect) await file.chmod(existing.mode);
  return {
    write: (data) => failingAs(path, () => file.writeFile(data)),
    commit: ({ sync } = {}) =>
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
