import type { Evaluation } from "../../../evaluate/evaluation.js";
import type { Setting, Sweeping } from "../../../evaluate/sweeps.js";
import type { Chart } from "./chart.js";
import { page, type Section } from "./page.js";
import { evaluationTables, FLAGS, tuningTables } from "./tables.js";

const LISTED = 50;

/** A line for each of some fields of the rows, against another. Each point's note names its row by `key`. */
function plot<Field extends string>(
  rows: readonly Record<NoInfer<Field>, number>[],
  x: Field,
  ys: readonly Field[],
  key: Field = x,
): Chart {
  const line = (name: Field): Chart["series"][number] => ({
    name,
    points: rows.map((row) => ({
      x: row[x],
      y: row[name],
      note: `${name} ${row[name].toFixed(3)} at ${key} ${Number(row[key].toFixed(3))}`,
    })),
  });
  return { xTitle: x, series: ys.map(line) };
}

/** `subject` says which model was measured on which documents. */
export function evaluationReport(evaluation: Evaluation, subject: string): string {
  const tables = evaluationTables(evaluation, LISTED);
  const covered = evaluation.tradeoffs.filter(({ coverage }) => coverage > 0);
  return page("Evaluation", subject, [
    {
      ...tables.summary,
      caption: "hP, hR and hF give credit for each right level. Accuracy counts exact predictions only.",
    },
    {
      ...tables.tradeoffs,
      caption:
        "What each --min-confidence gives: how many get a prediction, and how many predictions lie on a true path.",
      chart: covered.length > 0 ? plot(covered, "coverage", ["precision", "hR"], "minConfidence") : undefined,
    },
    {
      ...tables.reliability,
      caption: "Where confidence can be taken at its word, the points lie on the diagonal.",
      chart: { ...plot(evaluation.reliability, "confidence", ["precision"]), diagonal: true },
    },
    {
      ...tables.levels,
      caption: "Each level of the predictions against the same level of the labels.",
      chart: plot(evaluation.levels, "level", ["precision", "recall", "f1"]),
    },
    { ...tables.confusions, caption: "Predictions that lie on no true path." },
    { ...tables.categories, caption: "A category's counts include the categories below it." },
  ]);
}

const MEANINGS: Record<Setting, string> = {
  minWeight: "Only terms with this share of an ad's largest weight are expanded.",
  topN: "How many associations of each term are used.",
  alpha: "The expanded ad's share of the score.",
};

export function tuningReport(sweeping: Sweeping, subject: string): string {
  const tables = tuningTables(sweeping);
  const sweep = (setting: Setting): Section => ({
    ...tables[setting],
    caption: MEANINGS[setting],
    chart: { ...plot(sweeping.sweeps[setting], setting, ["hF"]), xTitle: FLAGS[setting] },
  });
  return page("Tuning", subject, [
    {
      ...tables.settings,
      caption: "The best were chosen on these documents, so expect a little less on others.",
    },
    sweep("minWeight"),
    sweep("topN"),
    sweep("alpha"),
  ]);
}
