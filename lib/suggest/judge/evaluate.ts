import { range } from "../../arrays.js";
import { requireCategory } from "../../taxonomy/require-category.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { WEIGHTINGS } from "../suggestion.js";
import { wordKeys } from "../tokens.js";
import type { Judgment, JudgmentKind } from "./judgment.js";
import { BEST_GRADE, mean, ndcg, retrieval } from "./metrics.js";
import {
  CONTENT_MEASURES,
  JUDGED_MATCHES,
  MATCH_WEIGHTINGS,
  type Rankings,
  SENSE_WEIGHTINGS,
} from "./rankings.js";

const SENSE_COUNTS = ["found", "hit", "relevant", "redundant", "missing"] as const;
type SenseCounts = Record<(typeof SENSE_COUNTS)[number], number>;

/** A row per method, if any was judged. Figures are means over subjects, but `f1` is of the means, `unjudged` a sum. */
export interface KeywordEvaluation {
  readonly suggestions: {
    readonly method: string;
    readonly precision: number;
    readonly recall: number;
    readonly f1: number;
    /** How many of the method's suggestions have no grade, and so count as wrong. */
    readonly unjudged: number;
    readonly curve: number[];
  }[];
  readonly senses: ({ readonly method: string } & SenseCounts)[];
  readonly matches: { readonly method: string; readonly ndcg: number }[];
  readonly contents: { readonly method: string; readonly ndcg: number }[];
}

/** A topic in TREC's sense: one keyword or concept, with its judgments by item. */
interface Topic<Item> {
  readonly subject: string;
  readonly judged: Map<Item, Judgment>;
}

export function evaluateKeywords(rankings: Rankings, judgments: readonly Judgment[]): KeywordEvaluation {
  const { taxonomy, analyzer } = rankings.suggester.index;
  const keyOf = (text: string): string => wordKeys(text, analyzer).join(" ");
  const nodeOf = (label: string): number => requireCategory(taxonomy, label);
  const suggestions = topicsOf(judgments, "suggestion", ({ item }) => keyOf(item));
  // A meaning that no concept stands for has no item, and is missed by every method.
  const senses = topicsOf(judgments, "sense", ({ item, meaning }) => (item ? nodeOf(item) : meaning));
  const matches = topicsOf(judgments, "match", ({ item }) => nodeOf(item));
  const contents = topicsOf(judgments, "content", ({ item }) => keyOf(item));
  return {
    suggestions: table(suggestions, WEIGHTINGS, (method) =>
      scoreSuggestions(suggestions, (keyword) => rankings.suggestions(keyword, method).map(keyOf)),
    ),
    senses: table(senses, SENSE_WEIGHTINGS, (method) => {
      const counts = senses.map((it) =>
        countSenses(taxonomy, rankings.senses(it.subject, method), it.judged),
      );
      const means = SENSE_COUNTS.map((name) => [name, mean(counts.map((one) => one[name]))]);
      return Object.fromEntries(means) as SenseCounts;
    }),
    matches: table(matches, MATCH_WEIGHTINGS, (method) =>
      meanNdcg(matches, (keyword) => rankings.matches(keyword, method), JUDGED_MATCHES),
    ),
    contents: table(contents, CONTENT_MEASURES, (method) =>
      meanNdcg(contents, (concept) => rankings.content(nodeOf(concept), method).map(keyOf), rankings.top),
    ),
  };
}

function table<Method, Row>(
  topics: readonly unknown[],
  methods: readonly Method[],
  rowOf: (method: Method) => Row,
) {
  return topics.length === 0 ? [] : methods.map((method) => ({ method, ...rowOf(method) }));
}

function meanNdcg<Item>(topics: readonly Topic<Item>[], rank: (subject: string) => Item[], k: number) {
  return { ndcg: mean(topics.map((topic) => ndcg(...gradesOf(topic, rank(topic.subject)), k))) };
}

function topicsOf<Item>(
  judgments: readonly Judgment[],
  kind: JudgmentKind,
  itemOf: (judgment: Judgment) => Item,
): Topic<Item>[] {
  const topics = new Map<string, Topic<Item>>();
  for (const judgment of judgments.filter((one) => one.kind === kind)) {
    const key = judgment.subject.toLowerCase();
    const topic = topics.get(key) ?? { subject: judgment.subject, judged: new Map() };
    topic.judged.set(itemOf(judgment), judgment);
    topics.set(key, topic);
  }
  return [...topics.values()];
}

/** The grades of the ranked items, 0 where unjudged, and the grades of all the topic's judged items. */
function gradesOf<Item>({ judged }: Topic<Item>, ranked: readonly Item[]): [number[], number[]] {
  return [
    ranked.map((item) => judged.get(item)?.grade ?? 0),
    Array.from(judged.values(), ({ grade }) => grade),
  ];
}

function scoreSuggestions(topics: readonly Topic<string>[], rank: (keyword: string) => string[]) {
  const lists = topics.map(({ subject }) => rank(subject));
  const results = topics.map((topic, i) => retrieval(...gradesOf(topic, lists[i])));
  const precision = mean(results.map((result) => result.precision));
  const recall = mean(results.map((result) => result.recall));
  return {
    precision,
    recall,
    f1: (2 * precision * recall) / (precision + recall || 1),
    unjudged: lists.flatMap((list, i) => list.filter((item) => !topics[i].judged.has(item))).length,
    curve: range(11).map((tenth) => mean(results.map(({ curve }) => curve[tenth]))),
  };
}

/**
 * Each distinct meaning found counts once: as a `hit` with the best grade, else as `relevant`. Every other concept
 * is `redundant`. An ungraded concept takes the meaning of one above or below it with a grade over 0.
 */
function countSenses(
  taxonomy: Taxonomy,
  found: readonly number[],
  judged: ReadonlyMap<number | string, Judgment>,
): SenseCounts {
  const meaningOf = ({ meaning, item }: Judgment): string => (meaning || item).toLowerCase();
  const good = [...judged].filter(([, { grade }]) => grade > 0);
  const isBest = new Map<string, boolean>();
  for (const node of found) {
    const own = judged.get(node);
    const judgment =
      own ?? good.find(([other]) => typeof other === "number" && taxonomy.areOnOnePath(node, other))?.[1];
    if (!judgment?.grade) continue;
    isBest.set(meaningOf(judgment), isBest.get(meaningOf(judgment)) || own?.grade === BEST_GRADE);
  }
  const hit = [...isBest.values()].filter(Boolean).length;
  return {
    found: found.length,
    hit,
    relevant: isBest.size - hit,
    redundant: found.length - isBest.size,
    missing: new Set(good.map(([, judgment]) => meaningOf(judgment))).size - isBest.size,
  };
}
