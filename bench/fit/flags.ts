// The flags' constants. They are fitted to the model-written ads of starter/flags/tuning, and to the real ads that have
// model-labelled topics, which stand in for flags. The `flags` column of ads/sensitive.tsv is never read here.
import { join } from "node:path";
import { range, sumOf } from "../../dist/arrays.js";
import { STARTER_SOURCES } from "../../dist/assets.js";
import { ALONE, buildFlags, EXAMPLE_WEIGHTS, STACKED } from "../../dist/build/flags/build-flags.js";
import { flagsOfTopics } from "../../dist/build/flags/starter-flags.js";
import { topicsByCode } from "../../dist/build/starter/extend-taxonomy.js";
import { readTopics } from "../../dist/build/starter/topics.js";
import { Classifier } from "../../dist/classify/classifier.js";
import type { Flags } from "../../dist/classify/flags/flags.js";
import { FLAG_TRAINING } from "../../dist/classify/flags/train-flags.js";
import type { Posteriors } from "../../dist/classify/posteriors.js";
import { binarySample, fitLogit } from "../../dist/classify/training/conditional-logit.js";
import { MAX_CANDIDATES } from "../../dist/classify/tree-softmax.js";
import { visibleTexts } from "../../dist/io/read/ads/markup.js";
import { LoadedModel } from "../../dist/model/loaded-model.js";
import { valueAt } from "../../dist/sparse/csr.js";
import { joinFields, packTexts } from "../../dist/text/text-batch.js";
import { readFittingAds } from "../support/real-ads.ts";
import { readTsv } from "../support/small-sets.ts";
import { printTable } from "../support/table.ts";
import { constantsOf, coordinateSearch, mean, report, withValues } from "./optimise.ts";

interface FlaggedAd {
  readonly text: string;
  readonly flags: readonly string[];
  readonly isWritten: boolean;
}

/** One flag of one ad: its SVM's margin, the root of its topics' probability, 1, and whether the ad is model-written. */
type Sample = { readonly features: number[]; readonly isRaised: boolean };

const PROBABILITIES = [0.7, 0.5, 0.3, 0.15, 0.1, 0.06, 0.03, 0.01, 0.005];

function readAds(): FlaggedAd[] {
  const topics = readTopics();
  const [byCode, flags] = [topicsByCode(topics), flagsOfTopics(topics)];
  const { named, vague } = readFittingAds();
  const real = [...named, ...vague].flatMap((ad) => {
    const topic = byCode.get(ad.category);
    const own = topic ? flags[topics.indexOf(topic)] : [];
    return own ? { text: joinFields(ad), flags: own, isWritten: false } : [];
  });
  const rows = ["ads.tsv", "feed.tsv", "borderline.tsv"].flatMap((file) =>
    readTsv(join(STARTER_SOURCES, "flags", "tuning", file)),
  );
  return [
    ...real,
    ...rows.map((row) => ({ text: joinFields(row), flags: row.flags.split(","), isWritten: true })),
  ];
}

/** By ad, and then by flag. */
async function samplesOf(ads: readonly FlaggedAd[], model: LoadedModel): Promise<Sample[][]> {
  const { taxonomy, engine, contents, analyzer } = model;
  const { vocabulary } = contents.classifier;
  const flags = (await withValues(constantsOf(STACKED), [1, 0, 1], () =>
    buildFlags(vocabulary, { texts: packTexts([]), flags: [] }, readTopics(), taxonomy),
  )) as Flags;
  const classifier = new Classifier({ ...contents.classifier, flags }, taxonomy, engine);
  const texts = visibleTexts(packTexts(ads.map(({ text }) => text)), analyzer);
  const { found, posteriors } = classifier.predict(texts, { ...classifier.settings(), posteriors: true });
  classifier.close();
  const { counts, nodes, probabilities, flagScores } = posteriors as Posteriors;
  return ads.map((own, ad) =>
    flags.names.map((name, flag) => {
      const slots = range(found[ad] > 0 ? counts[ad] : 0).map((rank) => ad * MAX_CANDIDATES + rank);
      const ofTopics = sumOf(
        slots,
        (slot) => probabilities[slot] * valueAt(flags.topicShares, nodes[slot], flag),
      );
      const margin = flagScores[ad * flags.names.length + flag];
      return {
        features: [margin, Math.sqrt(ofTopics), 1, +own.isWritten],
        isRaised: own.flags.includes(name),
      };
    }),
  );
}

/** Written ads are far more often flagged, so they get an intercept of their own, which the product does not use. */
function fit(samples: readonly Sample[][], usesTopics: boolean): number[] {
  const choices = samples.flat().map(({ features, isRaised }) => binarySample(features, isRaised));
  return fitLogit(choices, [1, 0, 0, 0], [0.01, usesTopics ? 0.01 : 1e9, 0.01, 0.01]);
}

const oddsOf = (weights: readonly number[], { features }: Sample): number =>
  sumOf(range(weights.length), (at) => weights[at] * features[at]);

export async function refitFlags(): Promise<void> {
  const [ads, model] = [readAds(), LoadedModel.open()];
  const constants = [...constantsOf(FLAG_TRAINING), ...constantsOf(EXAMPLE_WEIGHTS)];
  const objective = async (): Promise<number> => {
    const samples = await samplesOf(ads, model);
    const weights = fit(samples, true);
    return -sumOf(samples.flat(), (own) =>
      Math.log1p(Math.exp((own.isRaised ? -1 : 1) * oddsOf(weights, own))),
    );
  };
  const values = await coordinateSearch(constants, { objective, rounds: 2, minGain: 3 });
  report("FLAG_TRAINING and EXAMPLE_WEIGHTS", constants, values, {}, {});

  const samples = await samplesOf(ads, model);
  for (const [name, now] of Object.entries({ STACKED, ALONE })) {
    const weights = fit(samples, now === STACKED).slice(0, 3);
    const [slope, topicWeight, intercept] = weights.map((weight) => weight.toFixed(2));
    console.log(name, "is", now, "and refits to", { slope, intercept, topicWeight });
    const highest = samples.map(
      (own) => 1 / (1 + Math.exp(-Math.max(...own.map((one) => oddsOf(weights, one))))),
    );
    const stopped = (isWritten: boolean, isRaised: boolean, from: number): string => {
      const some = range(ads.length).filter(
        (ad) => ads[ad].isWritten === isWritten && samples[ad].some((one) => one.isRaised) === isRaised,
      );
      return mean(some.map((ad) => +(highest[ad] >= from))).toFixed(3);
    };
    printTable(
      "The share of ads that reach a probability",
      PROBABILITIES.map((from) => ({
        probability: String(from),
        "real, sensitive topic": stopped(false, true, from),
        "real, other": stopped(false, false, from),
        "written, flagged": stopped(true, true, from),
        "written, other": stopped(true, false, from),
      })),
    );
  }
}
