import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { Encoder } from "../../lib/encoder/encoder.js";
import { chooseEncoder, findEncoder } from "../../lib/encoder/locate.js";
import { DEFAULT_ENCODER, TOKENIZER_FILE } from "../../lib/encoder/spec.js";
import { newFolder } from "../helpers.js";
import { ADS, encoderFolder, ONNX, real } from "./helpers.js";

async function opened(settings = {}, processes = 1) {
  const encoder = await Encoder.open(
    async () => ({ ...real, spec: { ...real.spec, ...settings } }),
    processes,
  );
  onTestFinished(() => encoder.close());
  return encoder;
}

const embed = async (text, settings?) => (await (await opened(settings)).encode([text]))[0];
const dot = (left, right) => left.reduce((sum, value, d) => sum + value * right[d], 0);

describe("an embedding", () => {
  test("has the cosines that Sentence Transformers gives, but for quantization", async () => {
    const texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."];
    const [first, ...others] = await (await opened()).encode(texts);
    expect(first).toHaveLength(384);
    expect([first, ...others].map((other) => dot(first, other))).toEqual([
      expect.closeTo(1, 5),
      expect.closeTo(0.666, 1),
      expect.closeTo(0.105, 1),
    ]);
  });

  test("has the same bits whatever its neighbours, and in whichever process", async () => {
    const texts = [...ADS.map(({ title }) => title), ...ADS.map(({ description }) => description)];
    const together = await (await opened({}, 2)).encode(texts);
    const alone = await opened();
    for (const at of [0, 17, 130, 239]) expect(await alone.encode([texts[at]])).toEqual([together[at]]);
  });

  test("follows the prefix, the length and the pooling", async () => {
    expect(await embed("red shoes", { prefix: "query: " })).toEqual(await embed("query: red shoes"));
    expect(await embed("red shoes for the road", { maxTokens: 4 })).toEqual(await embed("red shoes"));
    const mean = await embed("red shoes");
    for (const pooling of ["cls", "max", "lasttoken"])
      expect(dot(mean, await embed("red shoes", { pooling }))).toBeLessThan(0.95);
  });

  test("is given for any text", async () => {
    const texts = ["", "\u0000\ud800", "ホテル 😀", "a".repeat(1e6), "hotel ".repeat(1e6)];
    for (const embedding of await (await opened()).encode(texts))
      expect(dot(embedding, embedding)).toBeCloseTo(1);
  });
});

test("a short call does not wait for a long one, and closing ends both", async () => {
  const encoder = await opened();
  const long = encoder.encode(Array(100_000).fill("beach hotel")).catch((error) => error);
  expect(await encoder.encode(["car"])).toHaveLength(1);
  encoder.close();
  expect(await long).toMatchObject({ code: "MODEL_CLOSED" });
});

test("a process that dies fails its call, and the next call starts another", async () => {
  const encoder = await opened();
  const call = encoder.encode(Array(1000).fill("beach hotel"));
  for (const child of encoder.running.keys()) child.kill("SIGKILL");
  await expect(call).rejects.toMatchObject({ code: "WORKER_FAILED" });
  expect(await encoder.encode(["car"])).toHaveLength(1);
});

describe("a folder", () => {
  test.each([
    [{}, "any", { pooling: "mean", prefix: "", maxTokens: 128 }],
    [{ "1_Pooling/config.json": { pooling_mode_cls_token: true } }, "any", { pooling: "cls" }],
    [{ "1_Pooling/config.json": { pooling_mode: "max" } }, "bge-small-en", { pooling: "max" }],
    [{ "sentence_bert_config.json": { max_seq_length: 256 } }, "any", { maxTokens: 256 }],
    [{ "tokenizer_config.json": { model_max_length: 64 } }, "any", { maxTokens: 64 }],
    [{ "config_sentence_transformers.json": { prompts: { query: "find: " } } }, "any", { prefix: "find: " }],
    [{}, "e5-small-v2", { prefix: "query: " }],
    [{ "config.json": { _name_or_path: "BAAI/bge-base-en" } }, "any", { pooling: "cls" }],
  ])("with %j, called %s, has %j", async (files, name, settings) => {
    expect((await chooseEncoder({ encoder: encoderFolder(files, name) })).spec).toMatchObject(settings);
  });

  test("stands in for the hub only if it holds the same encoder", async () => {
    const find = (files) => findEncoder(DEFAULT_ENCODER, { encoder: encoderFolder(files) });
    expect((await find({})).spec).toEqual(DEFAULT_ENCODER);
    for (const files of [
      { [ONNX]: "other weights" },
      { [TOKENIZER_FILE]: readFileSync(real.tokenizerPath, "utf8").replace('"hotel"', '"hostel2"') },
      { "1_Pooling/config.json": { pooling_mode_cls_token: true } },
    ])
      await expect(find(files)).rejects.toMatchObject({ code: "ENCODER_MISMATCH" });
  });

  test.each([
    [() => newFolder(), /has no tokenizer.json/],
    [() => "./no/such/folder", /no folder here/],
    [() => encoderFolder({ "config.json": "{" }), /config.json is not JSON/],
    [() => encoderFolder({ "1_Pooling/config.json": { pooling_mode: "weightedmean" } }), /pools by weighted/],
    [() => encoderFolder({ [ONNX]: "no model" }), /^the encoder .* failed: [^\n]*$/],
  ])("that will not do is refused, case %#", async (folder, message) => {
    await expect(Encoder.open(() => chooseEncoder({ encoder: folder() }), 1)).rejects.toThrow(message);
  });
});
