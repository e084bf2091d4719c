import { expect, test } from "vitest";
import { buildModel, openModel, readKeywords, readPage, STARTER_MODEL, tuneModel } from "../../lib/index.js";
import { scratch, workspace } from "../helpers.js";

const model = workspace().open(STARTER_MODEL);
const ads = scratch("ads.txt", "beach hotel");
const docs = [{ title: "beach hotel", category: "Travel" }];

test.each(
  Object.entries({
    openModel: (options) => openModel(undefined, options),
    buildModel: (options) => buildModel({ docs, out: scratch("m.model"), ...options }),
    tuneModel: (options) => tuneModel(docs, options),
    readKeywords: (options) => readKeywords(ads, options).next(),
    readPage: (options) => readPage(ads, options),
    classify: (options) => model.classify("a", options),
    classifyBatch: (options) => model.classifyBatch([], options),
    classifyBatchJson: (options) => model.classifyBatchJson([], options),
    classifyBatchAsync: (options) => model.classifyBatchAsync([], options),
    classifyStream: (options) => model.classifyStream([], options).next(),
    classifyFile: (options) => model.classifyFile(ads, { out: scratch("out.csv"), ...options }),
    evaluate: (options) => model.evaluate(docs, options),
    related: (options) => model.related("a", options),
    suggest: (options) => model.suggest("a", options),
    concept: (options) => model.concept(undefined, options),
    poolSuggestions: (options) => model.poolSuggestions([], options),
    evaluateSuggestions: (options) => model.evaluateSuggestions(ads, options),
    indexAds: (options) => model.indexAds([], options),
    match: async (options) => (await model.indexAds(["casino"])).match("poker", options),
  }),
)("%s refuses an unknown option", async (_, call) => {
  await expect(async () => call({ blocks: ["Gambling"] })).rejects.toMatchObject({
    code: "INVALID_OPTION",
    message: expect.stringContaining('"blocks" is no option'),
  });
});

test.each([{ exact: "true" }, { columns: "title" }, { onNotice: true }, { inputFormat: "xls" }])(
  "refuses %j",
  async (options) => {
    await expect(model.classifyStream(ads, options).next()).rejects.toMatchObject({ code: "INVALID_OPTION" });
  },
);

test("classifyBatchAsync answers for the ads as they were when it was called", async () => {
  const batch = Array.from({ length: 20_000 }, (_, i) => ({
    id: `${i}`,
    title: i % 2 ? "beach hotel" : "dog food",
  }));
  const expected = model.classifyBatch(batch);
  const pending = model.classifyBatchAsync(batch, { threads: 1 });
  batch.at(-1).title = "car insurance";
  batch.length = 0;
  expect(await pending).toEqual(expected);
});
