import { PACKAGE_ROOT, requireDependency } from "../package-root.js";
import type { Queries } from "../sparse/queries.js";
import type { Hits, Index } from "./engine.js";

export interface AddonMapping {
  readonly id: number;
  /** Read-only memory: writing to it would crash, so it must never reach users. */
  readonly buffer: ArrayBuffer;
  close(): void;
}

export interface AddonSearcher {
  bind(queries: Queries, hits: Hits): void;
  search(
    count: number,
    top: number,
    postingBudget: number,
    rerankMargin: number,
    fullScanThreshold: number,
    margin: number,
  ): void;
  close(): void;
}

/** The exports of native/binding.cc. */
export interface Addon {
  readonly version: number;
  /** The instruction sets that this processor runs, fastest first. */
  readonly kernels: readonly string[];
  readonly Mapping: {
    new (path: string, inPlace: boolean): AddonMapping;
    new (id: number): AddonMapping;
  };
  readonly Searcher: new (index: Index, kernel: string) => AddonSearcher;
}

/** Incremented whenever the addon reads its arguments differently, as a stale binary would give wrong scores. */
const ADDON_VERSION = 3;

/** Throws if there is no binary for this platform, or it cannot be loaded. */
export function loadAddon(): Addon {
  // A build made on this machine, in build/, wins over the prebuilt ones.
  const addon = requireDependency<(root: string) => Addon>("node-gyp-build")(PACKAGE_ROOT);
  if (addon.version !== ADDON_VERSION) throw new Error("it was built from other sources");
  return addon;
}
