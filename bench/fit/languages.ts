// Refits language identification and word look-up, on the model-written tuning ads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Classifier } from "../../dist/classify/classifier.js";
import type { Predictions } from "../../dist/classify/predictions.js";
import { LoadedModel } from "../../dist/model/loaded-model.js";
import { HierarchicalScore, truthOfLabels } from "../../dist/taxonomy/metrics.js";
import { ROOT } from "../../dist/taxonomy/taxonomy.js";
import { LOOKUP } from "../../dist/text/languages/glosser.js";
import { VOTES } from "../../dist/text/languages/identifier.js";
import { packTexts } from "../../dist/text/text-batch.js";
import { type ForeignAd, readForeignTuningAds } from "../support/foreign-ads.ts";
import { DATA } from "../support/paths.ts";
import { constantsOf, mean, refit, type Scores } from "./optimise.ts";

/** What taking an English search for foreign costs, against missing the language of a foreign ad. */
const ENGLISH_WEIGHT = 15;
const SEARCHES = 12_000;

export async function refitLanguages(): Promise<void> {
  const model = LoadedModel.open();
  const { taxonomy } = model;
  const all = readForeignTuningAds();
  const searches = readFileSync(join(DATA, "queries.txt"), "utf8").split("\n");
  const step = Math.ceil(searches.length / SEARCHES);

  /** A classifier caches what it has read, so each trial of the constants needs a new one. */
  function predict(...sets: string[][]): Predictions[] {
    const classifier = new Classifier(model.contents.classifier, taxonomy, model.engine);
    const predictions = sets.map((texts) => classifier.predict(packTexts(texts)));
    classifier.close();
    return predictions;
  }
  const textsOf = (ads: readonly ForeignAd[]): string[] => ads.map(({ description }) => description);

  function scores(half: number): Scores {
    const own = all.filter(({ group, language }) => group % 2 === half && language !== "en");
    const [read, unread] = [own.filter(({ category }) => category), own.filter(({ category }) => !category)];
    const starts = textsOf(read).map((text) => text.split(" ", 3).join(" ").slice(0, 24));
    const english = searches.filter((_, at) => at % step === half);
    const [whole, short, refused, ofEnglish] = predict(textsOf(read), starts, textsOf(unread), english);
    const told = ({ languageCodes = [], languages }: Predictions): number =>
      mean(read.map(({ language }, ad) => +(languageCodes[languages[ad]] === language)));
    const score = new HierarchicalScore(taxonomy);
    for (const [ad, { category }] of read.entries())
      score.add(whole.found[ad] > 0 ? whole.nodes[ad] : ROOT, truthOfLabels(taxonomy, [category]));
    return {
      hF: score.hF,
      "language right": told(whole),
      "language right, from three words": told(short),
      "unread ads with a category": mean([...refused.found]),
      "searches taken for foreign": mean(Array.from(ofEnglish.languages, (language) => +(language > 0))),
    };
  }

  function objective(): number {
    const [hF, whole, short, unread, english] = Object.values(scores(0));
    return hF + whole + (short - unread) / 2 - ENGLISH_WEIGHT * english;
  }
  const heldOut = (): Scores => scores(1);
  await refit("Language identification", constantsOf(VOTES), {
    objective,
    heldOut,
    rounds: 4,
    minGain: 0.001,
  });
  await refit("Looking words up", constantsOf(LOOKUP), {
    objective: () => scores(0).hF,
    heldOut,
    rounds: 2,
    minGain: 0.001,
  });
  model.close();
}
