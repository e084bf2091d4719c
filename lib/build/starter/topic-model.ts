// The model of a taxonomy that has a category for every starter topic: naive Bayes at three levels of the tree, the
// cosine with each class's mean embedding, and a prior. The weights come from real ads, in starter/fitted.json.
import { readFileSync } from "node:fs";
import { appendTo, range, sumOf } from "../../arrays.js";
import { STARTER_FITTED } from "../../assets.js";
import type { Calibration } from "../../classify/decoder.js";
import {
  type Columns,
  chooseColumns,
  columnFactors,
  withGroups,
} from "../../classify/linear/classes-and-groups.js";
import type { CorrectionSettings } from "../../classify/linear/corrections.js";
import { namesOf } from "../../classify/linear/examples.js";
import { meanEmbeddings } from "../../classify/linear/features/embeddings.js";
import { idfWeighted } from "../../classify/linear/features/features.js";
import { scaleColumns, sumOfParts } from "../../classify/linear/linear-parts.js";
import type { SearchLimits } from "../../classify/linear/scorer.js";
import type { ProductFilter } from "../../classify/product-filter.js";
import { labelMatrix } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { stack, transpose } from "../../sparse/csr.js";
import { concatVectors } from "../../sparse/int8-vectors.js";
import { documentVectors } from "../../text/tf-idf.js";
import type { FieldWeights } from "../../text/vectorizer.js";
import { type BaseModel, pruneByMagnitude } from "./base-model.js";
import { productShares } from "./product-shares.js";
import { type QueryWeighting, queryWeigher } from "./query-weights.js";
import { bayesOfMixtures, type TopicSums } from "./topic-sums.js";

/** What bench/fit/starter.ts fits to real ads. It holds no word of them. */
export interface Fitted {
  readonly queryWeighting: QueryWeighting;
  /** As in `Vocabulary.products`. */
  readonly products: { readonly boost: number };
  readonly fieldWeights: FieldWeights;
  readonly stacking: Record<"bayes" | "smallGroupBayes" | "largeGroupBayes" | "embedding", number>;
  readonly calibration: Calibration;
  readonly productFilter: ProductFilter;
  /** By topic id. A topic's bias is the sum of these along its path. */
  readonly prior: Record<string, number>;
}

export function readFitted(): Fitted {
  return JSON.parse(readFileSync(STARTER_FITTED, "utf8"));
}

/** Refitted by bench/fit/corrections.ts. */
export const TOPIC_CORRECTIONS: CorrectionSettings = {
  sparseCost: 14,
  denseCost: 1,
  groupShare: 0.5,
  offsetShare: 0.6,
  prior: 0,
  overshoot: 0.5,
};
/** A wider margin changes fewer than one prediction in a thousand. */
const SEARCH_LIMITS: SearchLimits = { rerankMargin: 3.5, fullScanThreshold: 3 };

/** `nodes` has each topic's category. Any other category, as one that the user has added, has only its name. */
export function topicModel(
  starter: TopicSums,
  nodes: readonly number[],
  labelled: Iterable<number>,
  { taxonomy }: TrainingContext,
  fitted: Fitted = readFitted(),
): BaseModel {
  const { features, topics } = starter;
  // Groups are cut by size, which the user's labels must not shift: each labelled node counts once.
  const ofLines = topics.map(({ lines }, topic) => lines.map(() => nodes[topic]));
  const columns = chooseColumns(taxonomy, labelMatrix([...ofLines, new Set(labelled)], taxonomy.size));
  const hasTopic = new Set(nodes);
  const others = Array.from(columns.nodes).filter((node) => !hasTopic.has(node));
  const names = documentVectors(idfWeighted(features, 1), namesOf(taxonomy, others));
  const classes = labelMatrix(
    [...nodes, ...others].map((node) => [columns.columnOfNode[node]]),
    columns.nodes.length,
  );

  const sums = stack([starter.sums, names]);
  const bayes = bayesOfMixtures(transpose(withGroups(classes, columns)), { ...starter, sums });
  const { rowVectors, dimensions } = features;
  const embeddings = concatVectors(starter.embeddings, meanEmbeddings(names, rowVectors, dimensions));
  const vectors = meanEmbeddings(transpose(classes), embeddings, dimensions);
  const shares = productShares(starter);
  const weigh = queryWeigher(starter);
  return {
    ...fitted,
    features,
    columns,
    searchLimits: SEARCH_LIMITS,
    corrections: TOPIC_CORRECTIONS,
    vocabulary: () => ({ ...weigh(fitted.queryWeighting), products: { shares, ...fitted.products } }),
    async merge(vocabulary, only) {
      const { stacking } = fitted;
      const factors = columnFactors(columns, [
        stacking.bayes,
        stacking.smallGroupBayes,
        stacking.largeGroupBayes,
      ]);
      const parts = [
        { rows: scaleColumns(bayes, factors), biases: priorOf(columns, starter, nodes, fitted) },
        { vectors, weight: stacking.embedding },
      ];
      return sumOfParts(parts, columns, features, pruneByMagnitude(vocabulary, columns), only);
    },
  };
}

/** A topic's id and those of its ancestors. */
export function lineageOfId(id: string): string[] {
  const names = id.split("/");
  return range(names.length).map((depth) => names.slice(0, depth + 1).join("/"));
}

/** A class with several topics is as likely as they are together. */
function priorOf(
  columns: Columns,
  { topics }: TopicSums,
  nodes: readonly number[],
  { prior }: Fitted,
): number[] {
  const odds = new Map<number, number[]>();
  for (const [topic, { id }] of topics.entries())
    appendTo(odds, nodes[topic], Math.exp(sumOf(lineageOfId(id), (own) => prior[own] ?? 0)));
  return Array.from(columns.nodes, (node) => Math.log(sumOf(odds.get(node) ?? [1], (value) => value)));
}
