import { toNamespacedPath } from "node:path";
import type { Queries } from "../sparse/queries.js";
import type { Addon, AddonMapping, AddonSearcher } from "./addon.js";
import {
  createHits,
  type Engine,
  type FileImage,
  type Hits,
  hitsWithRoom,
  type Searcher,
  type SearchOptions,
} from "./engine.js";

class NativeSearcher implements Searcher {
  private hits = createHits(1, 1);
  private boundOffsets?: Uint32Array;
  private boundRows?: Uint32Array;

  constructor(private readonly native: AddonSearcher) {}

  search(
    queries: Queries,
    { top, postingBudget, rerankMargin, fullScanThreshold, margin }: SearchOptions,
  ): Hits {
    const hits = hitsWithRoom(this.hits, queries.count, top);
    if (hits !== this.hits || queries.offsets !== this.boundOffsets || queries.rows !== this.boundRows) {
      this.native.bind(queries, hits);
      this.hits = hits;
      this.boundOffsets = queries.offsets;
      this.boundRows = queries.rows;
    }
    this.native.search(queries.count, top, postingBudget, rerankMargin, fullScanThreshold, margin);
    return hits;
  }

  close(): void {
    this.native.close();
  }
}

function imageOf(mapping: AddonMapping): FileImage {
  return { buffer: mapping.buffer, handle: mapping.id, close: () => mapping.close() };
}

export function createNativeEngine(addon: Addon, kernel: string): Engine {
  return {
    name: "native",
    kernel,
    load: (path, inPlace) => imageOf(new addon.Mapping(toNamespacedPath(path), inPlace)),
    join: (handle) => imageOf(new addon.Mapping(handle as number)),
    searcher: (index) => new NativeSearcher(new addon.Searcher(index, kernel)),
  };
}
