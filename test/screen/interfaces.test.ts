import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openModel, STARTER_MODEL } from "../../lib/index.js";
import { ROOT, rowsOf, run, scratch } from "../helpers.js";
import { serving } from "../server/helpers.js";
import { BID_RESPONSE, BID_VERDICTS, CASINO, CIGARS, model, SOFA, verdictsOf } from "./helpers.js";

const ADS = [
  { id: "a", title: CIGARS },
  { id: "=b", title: SOFA },
  { id: "c", title: `${CASINO}, and free cocktails and beer` },
];
const FILE = scratch("ads.jsonl", ADS.map((ad) => JSON.stringify(ad)).join("\n"));
const screen = (...args) => run(["screen", ...args]);

test("a result has the ad's row, id and verdict, and each reason's topic, confidence and own words", () => {
  expect(model.screen(ADS).slice(0, 2)).toEqual([
    {
      row: 1,
      id: "a",
      verdict: "block",
      reasons: [
        {
          topic: "tobacco",
          confidence: expect.closeTo(1, 1),
          words: expect.arrayContaining([expect.stringContaining("cigars")]),
        },
      ],
    },
    { row: 2, id: "=b", verdict: "allow", reasons: [] },
  ]);
});

describe("the command", () => {
  test("prints what the library gives, on either engine", () => {
    for (const engine of ["native", "ts"])
      expect(JSON.parse(screen(FILE, "--format", "json", "--engine", engine).stdout)).toEqual(
        model.screen(ADS),
      );
    expect(JSON.parse(screen("--text", CIGARS).stdout)).toEqual(model.screen(CIGARS));
  });

  test("writes tables, with the input's columns kept as text", () => {
    const [head, , second, third] = screen(FILE, "--format", "tsv", "--keep-columns").stdout.split("\n");
    expect(head).toBe("row\tid\tverdict\ttopic\tconfidence\twords\ttopics\tinput_id\ttitle");
    expect(second).toBe(`2\t'=b\tallow\t\t\t\t\t'=b\t${SOFA}`);
    expect(third.split("\t")[6].split("; ").sort()).toEqual(["alcohol", "gambling"]);
    expect(screen(FILE, "--format", "table").stdout).toMatch(/block +tobacco [\d.]+ \(.*cigars/);
    for (const name of ["out.xlsx", "out.parquet"]) {
      const out = scratch(name);
      screen(FILE, "--out", out);
      const read = run(["classify", out, "--column", "verdict", "--keep-columns", "--format", "json"]).stdout;
      expect(JSON.parse(read).map(({ input }) => input.verdict)).toEqual(["block", "allow", "block"]);
    }
  });

  test("adds --block to a policy's file, and takes a pasted list", () => {
    const policy = scratch("policy.json", '{"bcat":["IAB9-9"]}');
    const topics = (...flags) =>
      JSON.parse(screen(FILE, "--format", "json", ...flags).stdout).map(({ reasons }) =>
        reasons.map(({ topic }) => topic).sort(),
      );
    expect(topics("--policy", policy)).toEqual([["IAB9-9"], [], []]);
    expect(topics("--policy", policy, "--block", "alcohol,gambling")).toEqual([
      ["IAB9-9"],
      [],
      ["alcohol", "gambling"],
    ]);
    const onlyAdvertisers = scratch("policy.json", '{"badv":["x.example"]}');
    expect(topics("--policy", onlyAdvertisers, "--block", "IAB9-7, IAB23")[0]).toEqual(["tobacco"]);
    expect(topics("--cattax", "8", "--block", "1544,1361")).toEqual([["1544"], [], ["1361"]]);
  });

  test("refuses what it cannot enforce before it writes anything", () => {
    const policy = scratch("policy.json", '{"bcat":["IAB9-9"]}');
    expect(screen(FILE, "--block", "IAB20-19")).toMatchObject({ status: 1, stdout: "" });
    expect(screen(FILE, "--policy", policy, "--cattax", "8")).toMatchObject({ status: 2, stdout: "" });
    expect(screen("--block", "alcohol", FILE).stderr).toMatch(/put the file first/);
    expect(screen(FILE, "--policy", policy, "--format", "json", "--out", policy).status).not.toBe(0);
    expect(readFileSync(policy, "utf8")).toBe('{"bcat":["IAB9-9"]}');
  });
});

test("threads give the same bytes, and the counts of the verdicts", async () => {
  const file = scratch("many.txt", `${CIGARS}\n${SOFA}\n\n`.repeat(60_000));
  const outs = [scratch("1.csv"), scratch("2.csv")];
  for (const [at, out] of outs.entries())
    expect(await model.screenFile(file, { out, threads: at + 1 })).toEqual({
      rows: 180_000,
      allow: 60_000,
      review: 60_000,
      block: 60_000,
    });
  expect(readFileSync(outs[1]).equals(readFileSync(outs[0]))).toBe(true);
});

test("sparing an ad the search changes no verdict and no reason", () => {
  const ads = ["ads.tsv", "feed.tsv"].flatMap((name) => rowsOf(join(ROOT, "starter/flags/tuning", name)));
  const { flags } = model.info();
  // A category in the list has every ad searched.
  const searched = model.screen(ads, { block: [...flags, "Toolbars"] });
  const isComparable = (_, ad) => !searched[ad].reasons.some(({ topic }) => topic === "Toolbars");
  expect(searched.filter(isComparable).length).toBeGreaterThan(1800);
  expect(model.screen(ads).filter(isComparable)).toEqual(searched.filter(isComparable));
});

test("a flag's probability does not depend on the other flags, or on the ad's neighbours", () => {
  const long = `${CASINO} ${rowsOf(join(ROOT, "starter/flags/tuning/feed.tsv"))
    .slice(0, 40)
    .map(({ description }) => description)}`;
  const { reasons } = model.screen([...Array(300).fill(CIGARS), long]).at(-1);
  expect(reasons.length).toBeGreaterThan(0);
  for (const reason of reasons)
    expect(model.screen(long, { block: [reason.topic] }).reasons).toEqual([reason]);
});

test("a closed model screens nothing", () => {
  const own = openModel();
  own.screen(SOFA);
  own.close();
  expect(() => own.screen(SOFA)).toThrow(expect.objectContaining({ code: "MODEL_CLOSED" }));
});

describe("the server", () => {
  let server;
  beforeAll(async () => {
    server = await serving({ path: STARTER_MODEL });
  });

  test("takes a policy's fields, in small requests and large", async () => {
    const policy = {
      bcat: ["IAB9-9"],
      cattax: 1,
      badv: ["x.example"],
      bapp: ["1"],
      allow: ["y.example"],
      strictness: { alcohol: "strict" },
    };
    for (const ads of [ADS, Array(700).fill(ADS).flat()])
      expect((await server.call("/v1/screen", { ads, ...policy })).body).toEqual({
        results: model.screen(ads, policy),
      });
  });

  test("takes a bid response as the body, or among the ads", async () => {
    for (const body of [
      BID_RESPONSE,
      { ads: [BID_RESPONSE] },
      { ...BID_RESPONSE, block: ["tobacco", "gambling"] },
    ])
      expect(verdictsOf((await server.call("/v1/screen", body)).body.results)).toEqual(BID_VERDICTS);
    expect((await server.call("/v1/classify", BID_RESPONSE)).body.results).toEqual(
      model.classifyBatch(BID_RESPONSE),
    );
    expect((await server.call("/v1/screen", { id: "1", nbr: 0 })).body).toEqual({ results: [] });
  });

  test.each([
    [{ ads: [SOFA], bcat: ["IAB20-19"] }, "UNKNOWN_CATEGORY"],
    [{ ...BID_RESPONSE, bcats: ["IAB9-9"] }, "INVALID_OPTION"],
    [{ ads: [SOFA], strictness: { alcohol: 1 } }, "INVALID_OPTION"],
    [{ ads: [SOFA], thorough: true }, "INVALID_OPTION"],
  ])("refuses a request, %#", async (body, code) => {
    expect(await server.call("/v1/screen", body)).toMatchObject({ status: 400, body: { error: { code } } });
  });
});
