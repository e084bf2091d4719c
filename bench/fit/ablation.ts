// What each meta-feature and each base model is worth: the change in held-out hF without it, the stacking refitted.
import {
  fitStacking,
  L2_PENALTY,
  META_FEATURES,
  type MetaFeature,
  STACKING_PRIOR,
} from "../../dist/classify/linear/stacking.js";
import type { Outcome } from "../../dist/classify/training/calibrate.js";
import { zScore } from "../../dist/classify/training/model-selection.js";
import { printTable, type Row } from "../support/table.ts";
import { inTurn } from "./data.ts";
import { constantsOf, withValues } from "./optimise.ts";
import { outcomeWith, type Trained, trainAll } from "./stacking-prior.ts";

/** The meta-features that each row leaves out. */
const ABLATIONS: [string, MetaFeature[]][] = [
  ...META_FEATURES.map((name): [string, MetaFeature[]] => [`\`${name}\``, [name]]),
  ["the class SVMs", ["svm", "svmBias", "svmEmbedding"]],
  ["the group SVMs", ["smallGroupSvm", "largeGroupSvm"]],
  ["centroids and naive Bayes", ["centroid", "naiveBayes"]],
  ["the mean embeddings", ["subtreeEmbedding", "parentEmbedding"]],
];

/** An L2 penalty that holds a weight at its prior. */
const FIXED = 1e12;

/** Two-fold cross-validation of the stacking: each half is scored with the weights fitted on the other. */
async function without(set: Trained, names: readonly string[]): Promise<Outcome> {
  const constants = [STACKING_PRIOR, L2_PENALTY].flatMap((owner) =>
    constantsOf(owner).filter(({ key }) => names.includes(key)),
  );
  const values = [...names.map(() => 0), ...names.map(() => FIXED)];
  const weights = await withValues(constants, values, () =>
    set.halves.map(({ samples }) => fitStacking(samples)),
  );
  return outcomeWith(set, weights.reverse());
}

type Result = Pick<Outcome, "hF" | "gains">;

/** The change in hF, in bold if a paired test puts it over two standard errors from 0. */
function change(result: Result, full: Result): string {
  const z = zScore(result.gains, full.gains);
  const text = (result.hF - full.hF).toLocaleString("en", {
    minimumFractionDigits: 4,
    maximumFractionDigits: 4,
    signDisplay: "exceptZero",
  });
  return Math.abs(z) > 2 ? `**${text}**` : text;
}

/** `resultsWithout` gives a result for each of the data sets. */
export async function printAblation(
  title: string,
  sets: readonly { readonly name: string }[],
  resultsWithout: (names: readonly MetaFeature[]) => Promise<Result[]>,
): Promise<void> {
  const row = (label: string, cells: string[]): Row => ({
    without: label,
    ...Object.fromEntries(sets.map(({ name }, i) => [name, cells[i]])),
  });
  const full = await resultsWithout([]);
  const rows = await inTurn(ABLATIONS, async ([label, names]) =>
    row(
      label,
      (await resultsWithout(names)).map((result, i) => change(result, full[i])),
    ),
  );
  printTable(title, [
    row(
      "nothing (hF)",
      full.map(({ hF }) => hF.toFixed(4)),
    ),
    ...rows,
  ]);
}

export async function ablate(): Promise<void> {
  const all = await trainAll();
  await printAblation("Ablation of the default model", all, (names) =>
    inTurn(all, (set) => without(set, names)),
  );
}
