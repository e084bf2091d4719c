// One file from the Hugging Face hub, under the environment variables that its own clients read.
import { createHash } from "node:crypto";
import { AdtopicError } from "../errors.js";

export interface Download {
  readonly bytes: Buffer;
  /** The commit that the revision stands for. */
  readonly commit?: string;
  /** Whether the hub knows the file by its SHA-256, as it does a large one, or by its Git hash. */
  readonly isLarge: boolean;
}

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
    const url = new URL(`${hubEndpoint()}/${repository}/resolve/${revision}/${file}`);
    const { response, commit, linked } = await follow(url, abort.signal);
    if (ABSENT.includes(response.status)) return undefined;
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
    const [expected] = linked?.match(/\b[\da-f]{64}\b/) ?? [];
    if (expected && expected !== sha256(bytes)) throw new Error("it came damaged");
    return { bytes, commit, isLarge: expected !== undefined };
  } catch (cause) {
    const { message } = ((cause as Error).cause ?? cause) as Error;
    throw unreachable(`${file} of ${repository}`, message || (cause as Error).message, cause);
  } finally {
    clearTimeout(silence);
    abort.abort();
  }
}

/** Follows redirects itself, as the commit and the hash are in the headers of the first answers. */
async function follow(
  first: URL,
  signal: AbortSignal,
): Promise<{ response: Response; commit?: string; linked?: string }> {
  const { HF_TOKEN } = process.env;
  let commit: string | undefined;
  let linked: string | undefined;
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isTrusted = HF_TOKEN && url.origin === first.origin;
    const headers = isTrusted ? { authorization: `Bearer ${HF_TOKEN}` } : undefined;
    const response = await fetch(url, { headers, signal, redirect: "manual" });
    commit ??= response.headers.get("x-repo-commit")?.match(/^[\da-f]{40}$/)?.[0];
    // A store that the hub redirects to has tags of its own.
    const own = url.origin === first.origin && response.ok ? response.headers.get("etag") : null;
    linked ??= response.headers.get("x-linked-etag") ?? own ?? undefined;
    const location = response.headers.get("location");
    if (!location || response.ok) return { response, commit, linked };
    url = new URL(location, url);
  }
  throw new Error("too many redirects");
}

export function unreachable(what: string, reason: string, cause?: unknown): AdtopicError {
  const { host } = new URL(hubEndpoint());
  const advice = "where the hub answers, run this command once, or else pass a copy with --encoder FOLDER";
  return new AdtopicError("HUB_UNAVAILABLE", `cannot fetch ${what} from ${host} (${reason}); ${advice}`, {
    cause,
  });
}
