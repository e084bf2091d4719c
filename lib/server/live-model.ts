import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Edition } from "./model-version.js";
import type { Sources } from "./thread.js";

export interface SwapListener {
  onSwap(): void;
  onRejection(error: Error): void;
}

/** Polling, unlike a watch, sees through a swapped symbolic link and works on network and container mounts. */
const POLL_MS = 100;

/** The newest whole version of a model file. */
export class LiveModel {
  private isClosed = false;
  private readonly retiring = new Set<Promise<void>>();
  private readonly following: Promise<void>;

  private constructor(
    public edition: Edition,
    private tried: string,
    private readonly sources: Sources,
    private readonly listener: SwapListener,
  ) {
    this.following = this.follow();
  }

  static async open(sources: Sources, listener: SwapListener): Promise<LiveModel> {
    // Taken first, so that a change during the opening counts as one.
    const version = await versionOf(sources.path);
    return new LiveModel(await Edition.open(sources), version, sources, listener);
  }

  /** Reads the file again, though it looks unchanged. */
  reload(): void {
    this.tried = "";
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.following;
    await Promise.all([...this.retiring, this.edition.close()]);
  }

  private async follow(): Promise<void> {
    let previous = this.tried;
    while (!this.isClosed) {
      const version = await versionOf(this.sources.path);
      // A file that changed since the last look is probably still being written.
      if (version === previous && version !== this.tried) await this.swapTo(version);
      previous = version;
      await sleep(POLL_MS);
    }
  }

  private async swapTo(version: string): Promise<void> {
    this.tried = version;
    const old = this.edition;
    try {
      this.edition = await Edition.open(this.sources);
    } catch (error) {
      this.listener.onRejection(error as Error);
      return;
    }
    const closing = old.close().finally(() => this.retiring.delete(closing));
    this.retiring.add(closing);
    this.listener.onSwap();
  }
}

/** Changes whenever the file may have. `cp -p` keeps the size and mtime, but nothing keeps the ctime. */
function versionOf(path: string): Promise<string> {
  return stat(path).then(
    ({ dev, ino, size, mtimeMs, ctimeMs }) => [dev, ino, size, mtimeMs, ctimeMs].join(),
    () => "missing",
  );
}
