import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { readStoredHead } from "../../lib/build/second-opinion/topic-head.js";
import { readTopics } from "../../lib/build/starter/topics.js";
import { DEFAULT_ENCODER } from "../../lib/encoder/spec.js";
import { tuneModel } from "../../lib/index.js";
import { Random } from "../../lib/random.js";
import { ADS, encoderFolder } from "../encoder/helpers.js";
import { hasShared, pathOf, ROOT, run, shared, workspace } from "../helpers.js";

const space = workspace();
const THOROUGH = { thorough: true };
const starter = space.open();
const bare = ({ row, secondOpinion, ...result }) => result;
const TUNING = ["life", "goods", "home", "tech"].map((name) => join(ROOT, `starter/tuning/${name}.tsv`));

describe("the starter model", () => {
  let results = [];
  beforeAll(async () => {
    results = await starter.classifyBatchAsync(ADS, THOROUGH);
  });

  test("has a head for every topic, made by the default encoder", () => {
    expect(readStoredHead()).toMatchObject({
      encoder: DEFAULT_ENCODER,
      ids: readTopics().map(({ id }) => id),
    });
  });

  test("asks about some ads, says which, and leaves the others as they were", () => {
    const fast = starter.classifyBatch(ADS);
    const asked = results.filter(({ secondOpinion }) => secondOpinion);
    expect(asked.length).toBeGreaterThan(10);
    expect(asked.length).toBeLessThan(60);
    for (const [at, result] of results.entries()) {
      expect(result.row).toBe(at + 1);
      if (result.secondOpinion) expect(bare(result)).not.toEqual(bare(fast[at]));
      else expect(result).toEqual({ ...fast[at], secondOpinion: false });
    }
  });

  test("is right more often", async () => {
    const [fast, thorough] = [await starter.evaluate(TUNING), await starter.evaluate(TUNING, THOROUGH)];
    expect(thorough.hF).toBeGreaterThan(fast.hF + 0.005);
    expect(thorough.secondOpinions).toBeGreaterThan(0.1);
    expect(fast).not.toHaveProperty("secondOpinions");
  });

  test("answers alike alone, reversed, streamed, from the command and on either engine", async () => {
    const expected = results.map(bare);
    const streamed = [];
    for await (const result of starter.classifyStream(ADS.values(), THOROUGH)) streamed.push(result);
    expect(streamed).toEqual(results);
    const reversed = await starter.classifyBatchAsync(ADS.toReversed(), THOROUGH);
    expect(reversed.reverse().map(bare)).toEqual(expected);
    expect(await space.open(undefined, { engine: "ts" }).classifyBatchAsync(ADS, THOROUGH)).toEqual(results);

    // Several batches, each of which has every ad.
    const lines = ADS.map((ad) => `${JSON.stringify(ad)}\n`).join("");
    const { stdout } = run(["classify", space.write("ads.jsonl", lines.repeat(40)), "--thorough"]);
    const printed = stdout.trimEnd().split("\n").map(JSON.parse);
    const brief = (result) => [pathOf(result), result.secondOpinion];
    expect(printed.map(brief)).toEqual(Array(40).fill(results.map(brief)).flat());
    expect(printed.map(({ row }) => row - 1)).toEqual([...printed.keys()]);
  });

  test("gives the same best category whatever `top` is, and obeys `minConfidence` and `explain`", async () => {
    const many = await starter.classifyBatchAsync(ADS, { ...THOROUGH, top: 50, explain: true });
    expect(many.map(pathOf)).toEqual(results.map(pathOf));
    expect(many.find(({ secondOpinion }) => secondOpinion).explanation.terms.length).toBeGreaterThan(0);
    const sure = await starter.classifyBatchAsync(ADS, { ...THOROUGH, minConfidence: 0.7 });
    expect(sure.flatMap(({ categories }) => categories).filter(({ confidence }) => confidence < 0.7)).toEqual(
      [],
    );
    expect(sure.filter(({ reason, secondOpinion }) => secondOpinion && reason).length).toBeGreaterThan(0);
  });

  test("gives no category where the fast model gives none", async () => {
    const ads = ["", "test test 123", "xqzv wkjh", "Click here to learn more"];
    expect(await starter.classifyBatchAsync(ads, THOROUGH)).toEqual(
      starter.classifyBatch(ads).map((fast) => ({ ...fast, categories: [], secondOpinion: false })),
    );
  });

  test("adds a column to a table", async () => {
    await starter.classifyFile(ADS, { ...THOROUGH, out: space.path("out.tsv") });
    const rows = readFileSync(space.path("out.tsv"), "utf8").trimEnd().split("\n");
    expect(rows.map((row) => row.split("\t").at(-1))).toEqual([
      "second_opinion",
      ...results.map(({ secondOpinion }) => String(secondOpinion)),
    ]);
  });

  test("takes a copy of its encoder from a folder, and no other encoder", async () => {
    const classify = (files) =>
      starter.classifyBatchAsync(ADS, { ...THOROUGH, encoder: encoderFolder(files) });
    expect(await classify({})).toEqual(results);
    await expect(classify({ "tokenizer.json": {} })).rejects.toMatchObject({ code: "ENCODER_MISMATCH" });
  });

  test.runIf(hasShared).each([
    ["ads/social.tsv", 0.64],
    ["real-ads.tsv", 0.735],
  ])("on %s reaches hF %f, and the fast model's", async (file, floor) => {
    const taxonomy = shared("taxonomies/iab/Ad Product Taxonomy 2.0.tsv");
    const options = { taxonomy, labelColumn: "iab_id", columns: ["title", "description", "url"] };
    const fast = await starter.evaluate(shared(file), options);
    const { hF, calibrationError } = await starter.evaluate(shared(file), { ...options, ...THOROUGH });
    expect(calibrationError).toBeLessThan(0.1);
    expect(hF).toBeGreaterThanOrEqual(Math.max(floor, fast.hF - 0.003));
  });
});

describe("a thorough build", () => {
  test("of names alone has fitted defaults, and gains", async () => {
    const rows = TUNING.flatMap((file) => readFileSync(file, "utf8").trimEnd().split("\n").slice(1));
    const docs = rows.map((row) => {
      const [path, title, description] = row.split("\t");
      return { category: path.split(" > ").at(-1), title, description };
    });
    const categories = [...new Set(docs.map(({ category }) => category))].map((name) => ({ path: [name] }));
    const model = await space.model({ taxonomy: { categories }, starter: false, maxPhrase: 1, ...THOROUGH });
    expect(model.info().secondOpinion).toMatchObject({ checksum: DEFAULT_ENCODER.checksum });
    expect(model.info()).not.toHaveProperty("secondOpinionHeldOut");
    expect((await model.evaluate(docs, THOROUGH)).hF).toBeGreaterThan((await model.evaluate(docs)).hF + 0.02);
  });

  test.each(["auto", "centroid"])(
    "by %s is tuned on held-out documents, and keeps the fast answers",
    async (method) => {
      const options = { docs: TUNING[0], method, maxPhrase: 1 };
      const [plain, model] = [await space.model(options), await space.model({ ...options, ...THOROUGH })];
      const { secondOpinion, secondOpinionHeldOut } = model.info();
      expect(secondOpinion.threshold).toBeGreaterThan(0);
      expect(secondOpinionHeldOut.hF).toBeGreaterThan(secondOpinionHeldOut.fastHF);
      expect(model.classifyBatch(ADS)).toEqual(plain.classifyBatch(ADS));
    },
  );

  test("never asks an encoder that cannot help", async () => {
    // Each text has its label's code word past the end of what this encoder reads.
    const random = new Random(1);
    const docs = ADS.map(({ description }) => {
      const [category] = random.shuffle(["alpha", "bravo", "delta"]);
      return { category, description: `${description} ${category}` };
    });
    const encoder = encoderFolder({ "sentence_bert_config.json": { max_seq_length: 4 } });
    const model = await space.model({ docs, encoder, maxPhrase: 1, ...THOROUGH });
    expect(model.info().secondOpinion.threshold).toBe(0);
    expect((await model.classifyBatchAsync(ADS, THOROUGH)).map(bare)).toEqual(
      model.classifyBatch(ADS).map(bare),
    );
  });

  test("on the starter leaves a labelled ad its label", async () => {
    const docs = [{ category: "Competitors", title: "Seaside hotel with free breakfast" }];
    const model = await space.model({ starter: true, docs, maxPhrase: 1, ...THOROUGH });
    expect((await model.classifyBatchAsync(docs, THOROUGH)).map(pathOf)).toEqual(["Competitors"]);
  });

  test("outlasts tuning", async () => {
    const path = await space.build({ docs: TUNING[0], maxPhrase: 1, ...THOROUGH });
    const { secondOpinion } = space.open(path).info();
    await tuneModel(TUNING[0], { model: path, save: space.path("tuned.model") });
    expect(space.open(space.path("tuned.model")).info().secondOpinion).toEqual(secondOpinion);
  });
});

test("wrong uses are refused with their cure", async () => {
  const plain = await space.model({ docs: join(ROOT, "examples/labelled.csv") });
  await expect(plain.classifyBatchAsync(["hotel"], THOROUGH)).rejects.toThrow(
    /build it again with --thorough/,
  );
  expect(() => starter.classify("hotel", THOROUGH)).toThrow(/asynchronous call/);
  await expect(starter.classifyBatchAsync(["hotel"], { encoder: "any" })).rejects.toThrow(
    /only with --thorough/,
  );
});
