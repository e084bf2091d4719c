// npx tsx bench/real-ads.ts [thorough|corrections]: the starter model on real ads, or what a user's labelled ads do to it.

import { range } from "../dist/arrays.js";
import { buildModel, type Evaluation, type Model, openModel } from "../dist/index.js";
import { AD_PRODUCT_2 } from "../dist/taxonomy/cattax.js";
import { HierarchicalScore, truthOfLabels } from "../dist/taxonomy/metrics.js";
import { ROOT } from "../dist/taxonomy/taxonomy.js";
import { advertiserKey } from "../dist/text/advertisers.js";
import { load } from "./fit/data.ts";
import { mean } from "./fit/optimise.ts";
import { temporary } from "./support/paths.ts";
import { IAB_FILE, readFittingAds, withIabId } from "./support/real-ads.ts";
import { type Row, readRows } from "./support/small-sets.ts";
import { printTable } from "./support/table.ts";

const FOLDS = 5;
const SETS = {
  "feed ads": readRows("ads", "social.tsv").map(withIabId),
  "search ads": readRows("real-ads.tsv").map(withIabId),
  "native ads": readRows("ads", "native.tsv").map(withIabId),
};

const thorough = process.argv[2] === "thorough";
const evaluate = (model: Model, ads: readonly Row[]): Promise<Evaluation> =>
  model.evaluate(ads, { taxonomy: IAB_FILE, thorough });
const fixed = (value: number): string => value.toFixed(3);

async function measureStarter(): Promise<void> {
  const model = openModel();
  const all = Object.values(SETS).flat();
  const byLength = all.toSorted((left, right) => left.description.length - right.description.length);
  const half = all.length >> 1;
  const sets = {
    ...SETS,
    all,
    "the shorter half": byLength.slice(0, half),
    "the longer half": byLength.slice(half),
  };
  const rows = [];
  for (const [name, ads] of Object.entries(sets)) {
    const { hF, calibrationError, coverage, secondOpinions = 0 } = await evaluate(model, ads);
    rows.push({
      ads: name,
      hF: fixed(hF),
      "calibration error": fixed(calibrationError),
      "no category": fixed(1 - coverage),
      "second opinion": fixed(secondOpinions),
    });
  }
  printTable("The starter model", rows);
  const results = await model.classifyBatchAsync(readRows("ads", "vague.tsv"), { thorough });
  const vague = results.map(({ categories }) => categories[0]);
  const [none, sure] = [vague.map((best) => +!best), vague.map((best) => +(best?.confidence >= 0.5))].map(
    mean,
  );
  console.log(`\nOf the vague ads, ${fixed(none)} get no category, and ${fixed(sure)} a confidence of 0.5`);
}

async function corrected(docs: readonly Row[]): Promise<Model> {
  const out = temporary("corrected.model");
  await buildModel({ starter: true, docs, out });
  return openModel(out);
}

/** Search ads are cross-validated by advertiser, which is their URL's domain. */
async function measureCorrections(): Promise<void> {
  const { "search ads": search } = SETS;
  const domains = [...new Set(search.map(({ url }) => advertiserKey(url)))];
  const foldOf = ({ url }: Row): number => domains.indexOf(advertiserKey(url)) % FOLDS;
  const iab = (await load({ taxonomy: IAB_FILE }, "topics")).context.taxonomy;
  const score = new HierarchicalScore(iab);
  for (const fold of range(FOLDS)) {
    const model = await corrected(search.filter((ad) => foldOf(ad) !== fold));
    for (const ad of search.filter((own) => foldOf(own) === fold)) {
      const code = model.classify(ad).categories[0]?.codes?.[AD_PRODUCT_2];
      score.add(iab.findId(code ?? "") ?? ROOT, truthOfLabels(iab, [ad.category]));
    }
    model.close();
  }
  console.log(`Search ads, corrected by other advertisers': ${fixed(score.hF)}`);

  const { named } = readFittingAds();
  const choices = [[], search, named.slice(0, 400), named.slice(0, 1600), named];
  const rows = [];
  for (const docs of choices) {
    const model = await corrected(docs);
    const row: Record<string, string> = {
      corrections: `${docs.length} ${docs === search ? "search" : "feed"} ads`,
    };
    for (const [name, ads] of Object.entries(SETS)) row[name] = fixed((await evaluate(model, ads)).hF);
    rows.push(row);
    model.close();
  }
  printTable("hF with a user's corrections", rows);
}

await (process.argv[2] === "corrections" ? measureCorrections() : measureStarter());
