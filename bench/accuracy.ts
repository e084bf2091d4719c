// Each method's hF on the test splits of four corpora. Every choice is made on their validation splits.
// Usage: npx tsx bench/accuracy.ts [centroid|knn|svm|auto…]
// The corpora are looked for in ../shared/data, or in $ADTOPIC_DATA.

import { join } from "node:path";
import { METHOD_NAMES, type MethodName } from "../dist/classify/method.js";
import { type BuildOptions, buildModel, type Model, openModel } from "../dist/index.js";
import { readDocuments } from "../dist/io/read/documents.js";
import { splitPath } from "../dist/taxonomy/taxonomy.js";
import { CORPORA, DATA, HAS_DATA, temporary } from "./support/paths.js";
import { printTable, type Row } from "./support/table.js";

const ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];

const fileOf = (corpus: string, split: string): string => join(DATA, "corpora", corpus, `${split}.tsv`);
const rounded = (value: number): string => value.toFixed(3);

async function withModel<T>(
  options: Omit<BuildOptions, "out">,
  use: (model: Model) => Promise<T>,
): Promise<T> {
  const out = temporary("accuracy.model");
  // Phrases serve only suggestions, and long ones take most of a build.
  await buildModel({ ...options, maxPhrase: 1, out });
  const model = openModel(out);
  return use(model).finally(() => model.close());
}

/** hF without expansion, and with the alpha above 0 that does best on the validation split. */
async function compareExpansion(model: Model, corpus: string): Promise<Row> {
  const hF = async (split: string, alpha: number): Promise<number> =>
    (await model.evaluate(fileOf(corpus, split), { alpha })).hF;
  const scores: number[] = [];
  for (const alpha of ALPHAS) scores.push(await hF("validation", alpha));
  const alpha = ALPHAS[scores.indexOf(Math.max(...scores))];
  return {
    without: rounded(await hF("test", 0)),
    with: rounded(await hF("test", alpha)),
    alpha: String(alpha),
  };
}

/** What a user gets with no options. */
async function measureAsBuilt(model: Model, corpus: string): Promise<Row> {
  const test = fileOf(corpus, "test");
  const answers = async (exact: boolean): Promise<(string | undefined)[]> => {
    const ids: (string | undefined)[] = [];
    for await (const { categories } of model.classifyStream(test, { exact })) ids.push(categories[0]?.id);
    return ids;
  };
  const [fast, exact] = [await answers(false), await answers(true)];
  const { hF, calibrationError } = await model.evaluate(test);
  return {
    "as built": rounded(hF),
    "calibration error": rounded(calibrationError),
    "same as --exact": rounded(fast.filter((id, row) => id === exact[row]).length / fast.length),
  };
}

/** The default method's hF when it is given the categories of the training split and nothing else. */
async function measureNamesOnly(corpus: string): Promise<Row> {
  const labels = new Set<string>();
  for await (const batch of readDocuments(fileOf(corpus, "train")))
    for (const label of batch.labels.flat()) labels.add(label);
  const taxonomy = { categories: Array.from(labels, (label) => ({ path: splitPath(label) })) };
  const { hF } = await withModel({ taxonomy }, (model) => model.evaluate(fileOf(corpus, "test")));
  return { "names only": rounded(hF) };
}

function measure(method: MethodName, corpus: string): Promise<Row> {
  const options = {
    method,
    docs: fileOf(corpus, "train"),
    validation: fileOf(corpus, "validation"),
    queries: join(DATA, "queries.txt"),
  };
  return withModel(options, async (model) => ({
    method,
    corpus,
    ...(await compareExpansion(model, corpus)),
    ...(await measureAsBuilt(model, corpus)),
    ...(method === "auto" && (await measureNamesOnly(corpus))),
  }));
}

if (HAS_DATA) {
  const methods = process.argv.length > 2 ? (process.argv.slice(2) as MethodName[]) : METHOD_NAMES;
  const rows: Row[] = [];
  for (const method of methods) {
    for (const corpus of CORPORA) {
      rows.push(await measure(method, corpus));
      console.error(JSON.stringify(rows.at(-1)));
    }
  }
  printTable("hF on the test splits", rows);
} else {
  console.error(`Skipped: there are no corpora in ${DATA}. Set ADTOPIC_DATA to the folder that has them.`);
}
