import { AdtopicError } from "../errors.js";
import { PATH_SEPARATOR } from "../taxonomy/category.js";
import { type Truth, truthOfLabels } from "../taxonomy/metrics.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";

export interface DetailedTruth extends Truth {
  /** The labels' nodes and all their ancestors, once each. */
  readonly lineage: readonly number[];
  /** The level of each true category that the taxonomy lacks. */
  readonly unknownLevels: readonly number[];
}

const MAX_CACHED = 2 ** 17;

/** Finds documents' labels in a taxonomy, and keeps count of those that it lacks. */
export class LabelReader {
  private unknownCount = 0;
  private count = 0;
  private hasMatched = false;
  private firstUnknown = "";
  private readonly cache = new Map<string, DetailedTruth>();

  /** `name` is what messages call the taxonomy. */
  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly name: string,
  ) {}

  /** `place` says where the document is, for messages. */
  read(labels: readonly string[], place: () => string): DetailedTruth {
    const truth = this.truthOf(labels);
    this.count++;
    this.hasMatched ||= truth.lineage.length > 0;
    if (truth.unknownLevels.length > 0 && this.unknownCount++ === 0) {
      const label = labels.find((label) => this.truthOf([label]).unknownLevels.length > 0);
      this.firstUnknown = `the first is ${JSON.stringify(label)} (${place()})`;
    }
    return truth;
  }

  /** Refuses documents that nothing could be measured on, and reports labels that were not found. */
  finish(onNotice?: (message: string) => void): void {
    if (this.count === 0)
      throw new AdtopicError("BAD_INPUT", "there are no labelled documents to measure on");
    if (!this.hasMatched) {
      const example = JSON.stringify(this.pathOf(this.taxonomy.size - 1));
      const forms = `a path such as ${example}${this.taxonomy.data.hasOwnIds ? ", or an id" : ""}`;
      throw new AdtopicError(
        "UNKNOWN_CATEGORY",
        `no label is a category of ${this.name}, where a label is ${forms}; ${this.firstUnknown}`,
      );
    }
    if (this.unknownCount > 0) {
      onNotice?.(
        `${this.name} lacks a label of ${this.unknownCount} of the ${this.count} documents, which lowers recall; ${this.firstUnknown}`,
      );
    }
  }

  private truthOf(labels: readonly string[]): DetailedTruth {
    const key = labels.length === 1 ? labels[0] : JSON.stringify(labels);
    let truth = this.cache.get(key);
    if (!truth) {
      if (this.cache.size === MAX_CACHED) this.cache.clear();
      truth = this.lookUp(labels);
      this.cache.set(key, truth);
    }
    return truth;
  }

  private lookUp(labels: readonly string[]): DetailedTruth {
    const { taxonomy } = this;
    const { nodes, size } = truthOfLabels(taxonomy, labels);
    const unknownLevels = [...new Set(labels)].flatMap((label) => {
      const own = truthOfLabels(taxonomy, [label]);
      const known = taxonomy.depth(own.nodes[0]);
      return Array.from({ length: own.size - known }, (_, below) => known + below + 1);
    });
    const lineage = [...new Set(nodes.flatMap((node) => taxonomy.lineage(node)))];
    return { nodes, size, lineage, unknownLevels };
  }

  private pathOf(node: number): string {
    return this.taxonomy.category(node).path.join(PATH_SEPARATOR);
  }
}
