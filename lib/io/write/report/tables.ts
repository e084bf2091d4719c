import type { CategoryResult, Evaluation } from "../../../evaluate/evaluation.js";
import type { Setting, Sweeping } from "../../../evaluate/sweeps.js";

export interface Table {
  readonly title: string;
  readonly rows: readonly object[];
}

export const TABLE_NAMES = [
  "summary",
  "levels",
  "tradeoffs",
  "reliability",
  "confusions",
  "categories",
] as const;
export type TableName = (typeof TABLE_NAMES)[number];

/** The figures of a result, without its tables. */
export function summaryOf(result: object): object {
  return Object.fromEntries(Object.entries(result).filter(([, value]) => typeof value === "number"));
}

/** Of the categories, only the `listed` ones with the most errors are shown. */
export function evaluationTables(evaluation: Evaluation, listed: number): Record<TableName, Table> {
  const errors = ({ actual, predicted, f1 }: CategoryResult): number =>
    Math.round((actual + predicted) * (1 - f1));
  const worst = evaluation.categories
    .toSorted((left, right) => errors(right) - errors(left))
    .slice(0, listed);
  return {
    summary: { title: "Summary", rows: [summaryOf(evaluation)] },
    levels: { title: "By level", rows: evaluation.levels },
    tradeoffs: { title: "Precision against coverage", rows: evaluation.tradeoffs },
    reliability: { title: "Precision by confidence", rows: evaluation.reliability },
    confusions: { title: "Commonest confusions", rows: evaluation.confusions.slice(0, listed) },
    categories: {
      title: `Categories with the most errors (${worst.length} of ${evaluation.categories.length})`,
      rows: worst.map(({ id: _, path, ...figures }) => ({ ...figures, category: path })),
    },
  };
}

export const FLAGS: Record<Setting, string> = { minWeight: "min-weight", topN: "top-n", alpha: "alpha" };

export function tuningTables({ current, best, sweeps }: Sweeping): Record<Setting | "settings", Table> {
  const sweep = (setting: Setting): Table => ({ title: `Sweep of ${FLAGS[setting]}`, rows: sweeps[setting] });
  const rows = [
    { settings: "current", ...current },
    { settings: "best", ...best },
  ];
  return {
    minWeight: sweep("minWeight"),
    topN: sweep("topN"),
    alpha: sweep("alpha"),
    settings: { title: "Settings", rows },
  };
}
