// Fits starter/fitted.json to real ads and to the tuning ads' blind labels, all scored in IAB Ad Product 2.0.
import { writeFileSync } from "node:fs";
import { range } from "../../dist/arrays.js";
import { STARTER_FITTED } from "../../dist/assets.js";
import { NO_EXPANSION } from "../../dist/associations/expansion.js";
import type { BaseModel } from "../../dist/build/starter/base-model.js";
import { phrasesOf } from "../../dist/build/starter/corpus-lines.js";
import { nodesOfTopics } from "../../dist/build/starter/label-corpus.js";
import { type Fitted, lineageOfId, readFitted, topicModel } from "../../dist/build/starter/topic-model.js";
import { sumTopics } from "../../dist/build/starter/topic-sums.js";
import { iabIdOf, readTopics, tuningFiles } from "../../dist/build/starter/topics.js";
import { correctingTrainer } from "../../dist/build/starter/train-with-starter.js";
import { Classifier } from "../../dist/classify/classifier.js";
import { hasClearLead, logDoubt, type ProductFilter } from "../../dist/classify/product-filter.js";
import { binarySample, fitLogit } from "../../dist/classify/training/conditional-logit.js";
import { corpusOf } from "../../dist/classify/training/corpus.js";
import type { TrainingContext } from "../../dist/classify/training/trainer.js";
import { logOdds, MAX_CANDIDATES } from "../../dist/classify/tree-softmax.js";
import { labelledBatches } from "../../dist/io/read/labelled-batches.js";
import { Queries } from "../../dist/sparse/queries.js";
import { HierarchicalScore, truthOfNodes } from "../../dist/taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../../dist/taxonomy/taxonomy.js";
import { joinFields, packTexts, textAt } from "../../dist/text/text-batch.js";
import { documentVectors } from "../../dist/text/tf-idf.js";
import { IAB_FILE, readFittingAds } from "../support/real-ads.ts";
import { printTable } from "../support/table.ts";
import { load } from "./data.ts";
import { maximiseLikelihood } from "./likelihood.ts";
import { constantsOf, mean } from "./optimise.ts";

/** A text, and its node in IAB's tree. */
interface Ad {
  readonly text: string;
  readonly truth: number;
  readonly isReal: boolean;
}

interface Setting {
  readonly base: BaseModel;
  readonly fitted: Fitted;
  readonly context: TrainingContext;
  readonly iab: Taxonomy;
  /** Each starter node's node in IAB's tree. */
  readonly toIab: readonly number[];
}

/** The real ads are nearly all from feeds, so the tuning ads, which stand for search ads, count for more. */
const TUNING_WEIGHT = 2;
/** The starter has no 4-grams, its names are not a user's, and few of these ads give their advertiser. */
const UNFITTED = ["gram", "inNames", "advertiser"];
const PRIOR_PENALTY = 3;
/** The share of real ads with a product that the filter may take for ads with none. */
const FALSE_ALARMS = 0.07;
/** A confident answer to an ad that names nothing misleads more than a timid one to an ad that does. */
const VAGUE_COPIES = 3;
const THRESHOLDS = [0.3, 0.35, 0.4, 0.45, 0.5];

export async function readAds(iab: Taxonomy): Promise<Ad[]> {
  const nodeOf = (label: string): number => iab.findId(label) as number;
  const ads = readFittingAds().named.map((ad) => ({
    text: joinFields(ad),
    truth: nodeOf(ad.category),
    isReal: true,
  }));
  for await (const { texts, labels } of labelledBatches(tuningFiles(), { labelColumn: "blind label" }))
    ads.push(
      ...labels.map(([label], ad) => ({
        text: textAt(texts, ad),
        truth: nodeOf(label),
        isReal: false,
      })),
    );
  return ads;
}

const textsOf = (ads: readonly Ad[]) => packTexts(ads.map(({ text }) => text));

async function fitWeights({ base, fitted, context, iab, toIab }: Setting, ads: readonly Ad[]): Promise<void> {
  const { queryWeighting, products, stacking, fieldWeights, prior } = fitted;
  const ids = range(context.taxonomy.size).map((node) => context.taxonomy.category(node).id);
  for (const id of ids) prior[id] = 0;
  const texts = textsOf(ads);
  const tops = range(iab.size).map((node) => iab.lineage(node)[0]);
  const task = {
    async assemble() {
      const vocabulary = base.vocabulary();
      const documents = documentVectors(vocabulary, texts, fieldWeights);
      return { model: await base.merge(vocabulary, documents), documents };
    },
    weights: ads.map(({ isReal }) => (isReal ? 1 : TUNING_WEIGHT)),
    // Every node is a class.
    isRight: (ad: number, node: number) =>
      [tops[toIab[node]] === tops[ads[ad].truth], toIab[node] === ads[ad].truth] as const,
  };
  const constants = constantsOf({ queryWeighting, products, stacking, fieldWeights }).filter(
    ({ key }) => !UNFITTED.includes(key),
  );
  await maximiseLikelihood([task], constants, 4, {
    constants: ids.map((key) => ({ name: key, owner: prior, key })),
    ofClasses: ids.map((id) => lineageOfId(id).map((own) => ids.indexOf(own))),
    penalty: PRIOR_PENALTY,
  });
}

/** A function that opens the model under the calibration and the filter as they then are. */
async function opener({ base, fitted, context }: Setting): Promise<() => Classifier> {
  const { refit } = await (await correctingTrainer(base, context)).tune([], context);
  const fit = await refit(corpusOf([], context.taxonomy.size));
  const { calibration } = fitted;
  return () =>
    new Classifier({ ...fit, calibration, expansion: NO_EXPANSION }, context.taxonomy, context.engine);
}

/** The filter's features of each text that has a known word, and whether it passes whatever they are. */
function filterFeatures(classifier: Classifier, strings: readonly string[]) {
  const texts = packTexts(strings);
  const hits = classifier.decisionFunction(texts);
  const queries = new Queries();
  return strings.map((_, ad) => {
    const first = ad * MAX_CANDIDATES;
    queries.clear();
    classifier.vectorizer.append(texts, ad, queries);
    const features = [
      Math.log(classifier.vectorizer.length),
      Math.log(queries.size),
      classifier.vectorizer.productShare,
      hits.scores[first],
      1,
    ];
    return hits.found[ad] > 0
      ? { features, passes: hasClearLead(hits, first, first + hits.found[ad]) }
      : undefined;
  });
}

function oddsOf(
  { length, entries, share, topLogit, intercept }: ProductFilter,
  features: readonly number[],
): number {
  return [length, entries, share, topLogit, intercept].reduce(
    (sum, weight, i) => sum + weight * features[i],
    0,
  );
}

/**
 * Real ads are all long, so short searches are among the positives. So are the vague ads with a search added to each,
 * since talk around a product must not hide it.
 */
function fitFilter(
  { fitted }: Setting,
  classifier: Classifier,
  ads: readonly Ad[],
  vague: readonly string[],
): void {
  const searches = readTopics().flatMap((topic) => phrasesOf(topic).slice(0, 2));
  const buried = searches
    .slice(0, 3 * vague.length)
    .map((_, at) => `${vague[at % vague.length]} ${searches[(7 * at) % searches.length]}`);
  const [real, written, negatives] = [
    ads.filter(({ isReal }) => isReal).map(({ text }) => text),
    [...ads.filter(({ isReal }) => !isReal).map(({ text }) => text), ...searches, ...buried],
    vague,
  ].map((texts) => filterFeatures(classifier, texts));
  const samples = [real, written, negatives].flatMap((set) =>
    set.flatMap((own) => (own ? binarySample(own.features, set !== negatives) : [])),
  );
  const [length, entries, share, topLogit] = fitLogit(samples, [0, 0, 0, 0, 0], [0.1, 0.1, 0.1, 0.1, 0.01]);
  const filter = Object.assign(fitted.productFilter, { length, entries, share, topLogit, intercept: 0 });
  const scores = real.flatMap((own) => (own && !own.passes ? oddsOf(filter, own.features) : []));
  filter.intercept = -scores.sort((left, right) => left - right)[Math.floor(FALSE_ALARMS * real.length)];
}

function measure({ iab, toIab }: Setting, classifier: Classifier, ads: readonly Ad[]) {
  const { found, nodes, confidences } = classifier.predict(textsOf(ads));
  const score = new HierarchicalScore(iab);
  const isRight = ads.map(({ truth }, ad) =>
    score.add(found[ad] ? toIab[nodes[ad]] : ROOT, truthOfNodes(iab, [truth])),
  );
  const answered = range(ads.length).filter((ad) => found[ad] > 0);
  const overconfidence = mean(answered.map((ad) => confidences[ad] - +isRight[ad]));
  return { hF: score.hF, isRight, answered, overconfidence };
}

/** The decoder's threshold by hF, then Platt scaling on the ads that get a category. Any of a vague ad is wrong. */
function fitCalibration(
  setting: Setting,
  open: () => Classifier,
  named: readonly Ad[],
  vague: readonly string[],
): void {
  const { calibration, productFilter } = setting.fitted;
  const outcomeAt = (threshold: number, ads = named) => {
    Object.assign(calibration, { threshold });
    return measure(setting, open(), ads);
  };
  const scores = THRESHOLDS.map((threshold) => outcomeAt(threshold).hF);
  const ads = [
    ...named,
    ...vague.flatMap((text) => range(VAGUE_COPIES).map(() => ({ text, truth: ROOT, isReal: true }))),
  ];
  const { isRight, answered } = outcomeAt(THRESHOLDS[scores.indexOf(Math.max(...scores))], ads);
  const filtered = filterFeatures(
    open(),
    ads.map(({ text }) => text),
  );
  const posteriors = open().predictProba(textsOf(ads));
  const samples = answered.map((ad) => {
    const { probability = 0, topLogit = 0 } = { ...posteriors[ad] };
    const product = logDoubt(oddsOf(productFilter, filtered[ad]?.features ?? []));
    return binarySample([product, logOdds(probability), topLogit, 1], isRight[ad]);
  });
  const [ofProduct, ...confidence] = fitLogit(samples, [0, 1, 0, 0], [1, 1, 1, 0.1]);
  Object.assign(calibration, { confidence });
  Object.assign(productFilter, { confidence: ofProduct });
}

/** Unless it is to `write` the file, it keeps a quarter of the ads out of the fit, and reports on those. */
export async function refitStarter(write = false): Promise<void> {
  const { context } = await load({ starter: true }, "topics");
  const iab = (await load({ taxonomy: IAB_FILE }, "topics")).context.taxonomy;
  const { taxonomy } = context;
  const topics = readTopics();
  const fitted = readFitted();
  const sums = sumTopics(topics, { hasGrams: false }, context);
  const base = topicModel(sums, nodesOfTopics(topics, taxonomy) ?? [], [], context, fitted);
  const toIab = range(taxonomy.size).map((node) => iab.findId(iabIdOf(taxonomy, node) ?? "") as number);
  const setting = { base, fitted, context, iab, toIab };

  const split = <T>(all: T[]): T[][] =>
    write ? [all, all] : [all.filter((_, at) => at % 4 > 0), all.filter((_, at) => at % 4 === 0)];
  const [ads, otherAds] = split(await readAds(iab));
  const [vague, otherVague] = split(readFittingAds().vague.map(joinFields));
  await fitWeights(setting, ads);
  const open = await opener(setting);
  fitFilter(setting, open(), ads, vague);
  fitCalibration(setting, open, ads, vague);

  const rows = [true, false].map((isReal) => {
    const own = otherAds.filter((ad) => ad.isReal === isReal);
    const { hF, answered, overconfidence } = measure(setting, open(), own);
    const figures = { hF, "no category": 1 - answered.length / own.length, overconfidence };
    return {
      ads: isReal ? "real" : "tuning",
      ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, value.toFixed(3)])),
    };
  });
  printTable(`The starter model, on ${write ? "the ads that it was fitted to" : "held-out ads"}`, rows);
  const { found, confidences } = open().predict(packTexts(otherVague));
  const shareOf = (holds: (ad: number) => boolean): string =>
    mean(otherVague.map((_, ad) => +holds(ad))).toFixed(3);
  const [none, sure] = [
    shareOf((ad) => !found[ad]),
    shareOf((ad) => found[ad] > 0 && confidences[ad] >= 0.5),
  ];
  console.log(`\nOf the vague ads, ${none} get no category, and ${sure} a confidence of 0.5`);
  const json = (value: object): string =>
    JSON.stringify(value, (_, item) => (typeof item === "number" ? +item.toFixed(3) : item), 2);
  if (write) writeFileSync(STARTER_FITTED, `${json(fitted)}\n`);
  else console.log(json({ ...fitted, prior: undefined }));
}
