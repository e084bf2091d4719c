// One file from the Hugging Face hub, under the environment variables that its own clients read.
import { createHash } from "node:crypto";
import { AdtopicError } from "../errors.js";
import { DEFAULT_ENCODER } from "./spec.js";

export interface Download {
  readonly bytes: Buffer;
  /** The commit that the revision stands for. */
  readonly commit?: string;
  /** Whether the hub knows the file by its SHA-256, as it does a large one, or by its Git hash. */
  readonly isLarge: boolean;
}

const FETCH_DEFAULT = "npx adtopic classify --thorough --text hotel";
const MAX_REDIRECTS = 5;
/** Also the most that one ONNX file can hold. */
const MAX_BYTES = 2 ** 31;
const SILENCE_SECONDS = 30;
/** The hub answers 401 for a repository that does not exist, so as not to tell of private ones. */
const ABSENT = [401, 403, 404];

export function hubEndpoint(): string {
  return (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
}

export const sha256 = (...parts: Uint8Array[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

/** Gives nothing if the hub has no such file. */
export async function download(
  repository: string,
  revision: string,
  file: string,
  onProgress?: (bytes: number, total?: number) => void,
): Promise<Download | undefined> {
  const abort = new AbortController();
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || SILENCE_SECONDS;
  const silence = setTimeout(() => abort.abort(new Error(`no answer for ${seconds} s`)), 1000 * seconds);
  try {
    if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) throw new Error("HF_HUB_OFFLINE is set");
    const urlAt = (at: string): URL => new URL(`${hubEndpoint()}/${repository}/resolve/${at}/${file}`);
    const { HF_TOKEN } = process.env;
    // `fetch` drops this header when it is redirected to another origin.
    const init = {
      headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined,
      signal: abort.signal,
    };
    const metadata = await metadataOf(urlAt(revision), init);
    if (!metadata) return undefined;
    const { commit, expected } = metadata;
    const response = await fetch(urlAt(commit ?? revision), init);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const total = Number(response.headers.get("content-length")) || undefined;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      silence.refresh();
      chunks.push(chunk);
      size += chunk.length;
      if (size >= MAX_BYTES) throw new Error("it passes the limit of 2 GiB");
      onProgress?.(size, total && Math.max(size, total));
    }
    const bytes = Buffer.concat(chunks);
    if (expected && expected !== sha256(bytes)) throw new Error("it came damaged");
    return { bytes, commit, isLarge: expected !== undefined };
  } catch (cause) {
    const { message } = ((cause as Error).cause ?? cause) as Error;
    throw unreachable(repository, `${file}: ${message || (cause as Error).message}`, cause);
  } finally {
    clearTimeout(silence);
    abort.abort();
  }
}

/** A file's commit and SHA-256, by HEAD. The redirect to a store is not followed, as a store has tags of its own. */
async function metadataOf(
  first: URL,
  init: RequestInit,
): Promise<{ commit?: string; expected?: string } | undefined> {
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { status, headers } = await fetch(url, { ...init, method: "HEAD", redirect: "manual" });
    if (ABSENT.includes(status)) return undefined;
    if (status >= 400) throw new Error(`status ${status}`);
    url = new URL(headers.get("location") ?? url, url);
    if (status >= 300 && url.origin === first.origin) continue;
    const tag = headers.get("x-linked-etag") ?? headers.get("etag");
    return {
      commit: headers.get("x-repo-commit")?.match(/^[\da-f]{40}$/)?.[0],
      expected: tag?.match(/\b[\da-f]{64}\b/)?.[0],
    };
  }
  throw new Error("too many redirects");
}

export function unreachable(repository: string, reason: string, cause?: unknown): AdtopicError {
  const { host } = new URL(hubEndpoint());
  const command = repository === DEFAULT_ENCODER.name ? `"${FETCH_DEFAULT}"` : "this command";
  const advice = `run ${command} once while the hub answers, or pass a copy with --encoder FOLDER`;
  const message = `cannot fetch ${repository} from ${host} (${reason}); ${advice}`;
  return new AdtopicError("HUB_UNAVAILABLE", message, { cause });
}
