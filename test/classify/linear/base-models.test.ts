import { expect, test } from "vitest";
import { refitClassMeans, trainBaseModels } from "../../../lib/classify/linear/base-models/base-models.js";
import { prepareExamples } from "../../../lib/classify/linear/examples.js";
import { labelMatrix } from "../../../lib/classify/training/corpus.js";
import { chooseEngine } from "../../../lib/engine/choose.js";
import { Workers } from "../../../lib/parallel/workers.js";
import { valueAt } from "../../../lib/sparse/csr.js";
import { TaxonomyBuilder } from "../../../lib/taxonomy/taxonomy-builder.js";
import { packTexts } from "../../../lib/text/text-batch.js";
import { RAW_COUNTS } from "../../../lib/text/vectorizer.js";
import { createTokenizer } from "../../../lib/text/vocabulary.js";

test("a partial refit learns the added documents in the class means, and keeps the SVMs", async () => {
  const builder = new TaxonomyBuilder();
  for (const label of ["Top > A", "Top > B"]) builder.resolve(label);
  const { taxonomy } = builder.finish();
  const corpusOf = (rows) => ({
    texts: packTexts(rows.map(([, text]) => text)),
    labels: labelMatrix(
      rows.map(([label]) => [taxonomy.find(label)]),
      taxonomy.size,
    ),
  });
  const context = {
    taxonomy,
    analyzer: "plain",
    engine: chooseEngine(),
    workers: new Workers(1),
    onProgress() {},
  };
  const rows = [
    ["Top > A", "apple"],
    ["Top > B", "brick"],
  ];
  const hyperparameters = { fieldWeights: RAW_COUNTS, idfPower: 1, supervisedPower: 0, cost: 1 };
  const trial = await trainBaseModels(prepareExamples(corpusOf(rows), context), hyperparameters, context);
  // "Top" was no class in the trial, and has no column.
  const whole = refitClassMeans(trial, corpusOf([...rows, ["Top > B", "apple"], ["Top", "brick"]]), context);

  const [apple] = createTokenizer(trial.vocabulary).tokensOf("apple");
  expect(valueAt(trial.centroids, apple, 1)).toBe(0);
  expect(valueAt(whole.centroids, apple, 1)).toBeCloseTo(1 / Math.sqrt(3), 5);
  expect(Array.from(whole.logPriors, Math.exp).map(Math.round)).toEqual([2, 3]);
  expect(whole.svmWeights).toBe(trial.svmWeights);
});
