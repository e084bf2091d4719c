// A repository of the hub, through the cache that huggingface_hub keeps, so that either finds what the other fetched.
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, readFile, rename, rm, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileError } from "../errors.js";
import { download, sha256 } from "./download.js";
import type { EncoderOptions } from "./options.js";

export interface EncoderFile {
  readonly path: string;
  readonly bytes: Buffer;
}

/** Where an encoder's files are. `read` gives nothing for one that is not there. */
export interface Repository {
  read(file: string): Promise<EncoderFile | undefined>;
}

export const MAIN = "main";

export function isHubName(name: string): boolean {
  return /^\w[\w.-]*(\/\w[\w.-]*)?$/.test(name);
}

function cacheFolder(): string {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || "~/.cache", "huggingface");
  return (HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || join(home, "hub")).replace(/^~(?=[/\\])/, homedir);
}

const gitHash = (bytes: Buffer): string =>
  createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

export class HubRepository implements Repository {
  private readonly folder: string;

  /** `revision` is a commit, or `MAIN`, which becomes one with the first file. */
  constructor(
    readonly name: string,
    public revision: string,
    private readonly onDownload?: EncoderOptions["onDownload"],
  ) {
    this.folder = join(cacheFolder(), `models--${name.replace("/", "--")}`);
  }

  /** Touches the network only if the cache lacks the file, or has it damaged. */
  async read(file: string): Promise<EncoderFile | undefined> {
    const cached = await this.cached(file);
    if (cached || existsSync(this.pathOf(".no_exist", file))) return cached;
    const fetched = await this.fetch(file);
    // Once the commit is known to be there, a file that it lacks is noted, so that the next build need not ask.
    if (!fetched && existsSync(this.pathOf("snapshots", "")))
      await replace(this.pathOf(".no_exist", file), (temporary) => writeFile(temporary, ""));
    return fetched;
  }

  /** A blob is named by its hash, so a file is sound if the cache has a blob of that name. */
  private async cached(file: string): Promise<EncoderFile | undefined> {
    if (this.revision === MAIN) {
      const commit = await readFile(join(this.folder, "refs", MAIN), "utf8").catch(() => "");
      if (/^[\da-f]{40}$/.test(commit)) this.revision = commit;
    }
    const path = this.pathOf("snapshots", file);
    const bytes = await readFile(path).catch(() => undefined);
    const isSound = bytes && [sha256, gitHash].some((hash) => existsSync(this.blobOf(hash(bytes))));
    return isSound ? { path, bytes } : undefined;
  }

  private async fetch(file: string): Promise<EncoderFile | undefined> {
    const asked = this.revision;
    const found = await download(this.name, asked, file, (...sizes) => this.onDownload?.(file, ...sizes));
    if (!found) return undefined;
    const { bytes, commit = asked, isLarge } = found;
    if (asked === MAIN) this.revision = commit;
    const [blob, path] = [this.blobOf((isLarge ? sha256 : gitHash)(bytes)), this.pathOf("snapshots", file)];
    await replace(blob, (temporary) => writeFile(temporary, bytes));
    // Windows lets only some users make symbolic links.
    await replace(path, (temporary) =>
      process.platform === "win32"
        ? link(blob, temporary)
        : symlink(relative(dirname(path), blob), temporary),
    );
    if (asked !== this.revision)
      await replace(join(this.folder, "refs", MAIN), (temporary) => writeFile(temporary, commit));
    return { path, bytes };
  }

  private pathOf(kind: string, file: string): string {
    return join(this.folder, kind, this.revision, file);
  }

  private blobOf(hash: string): string {
    return join(this.folder, "blobs", hash);
  }
}

/** Makes a file under a name of its own and renames it, so that processes which run at once need no lock. */
async function replace(path: string, make: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = `${path}.${randomUUID()}.incomplete`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await make(temporary);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw fileError("write", `the Hugging Face cache, which HF_HOME moves, at ${path}`, error);
  }
}
