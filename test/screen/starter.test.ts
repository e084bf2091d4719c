import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasShared, ROOT, rowsOf, shared } from "../helpers.js";
import { judged, model } from "./helpers.js";

const written = (name) => rowsOf(join(ROOT, "test/fixtures/flags", `${name}.tsv`));
const share = (results, ...verdicts) =>
  results.filter(({ verdict }) => verdicts.includes(verdict)).length / results.length;
const stopped = (ads, policy?) => share(model.screen(ads, policy), "block", "review");

test.each([
  ["Wine-coloured dress", []],
  ["root beer", []],
  ["Root beer floats and a cold beer garden", ["alcohol"]],
  ["Download our sportsbook app", ["gambling"]],
  ["Cigars, boxes of ten", ["tobacco"]],
  ["Wine-and-cheese tour", ["alcohol"]],
  ["Whiskey and cigar evening", ["alcohol", "tobacco"]],
])("%s raises %j", (ad, flags) => {
  expect(judged(ad).slice(1).sort()).toEqual(flags);
});

test("a foreign ad's reason has its own words", () => {
  expect(model.screen("Jetzt Sportwetten Bonus sichern").reasons[0]).toMatchObject({
    topic: "gambling",
    words: expect.arrayContaining(["sportwetten"]),
  });
});

describe("on model-written ads that it has not seen", () => {
  test.each(model.info().flags)("%s stops nine in ten", (flag) => {
    const ads = written("feeds").filter(({ flags }) => flags === flag);
    expect(ads).toHaveLength(30);
    expect(stopped(ads, { block: [flag] })).toBeGreaterThanOrEqual(0.9);
  });

  test("at most a tenth of two-topic ads and of look-alikes get the wrong verdict", () => {
    expect(stopped(written("two-topics"))).toBeGreaterThanOrEqual(0.9);
    expect(stopped(written("look-alikes"))).toBeLessThanOrEqual(0.1);
  });

  test.each(model.info().languages.slice(1))("the flags work in %s", (code) => {
    const ads = written(code);
    expect(stopped(ads.filter(({ flags }) => flags))).toBeGreaterThan(0.85);
    expect(share(model.screen(ads.filter(({ flags }) => !flags)), "block")).toBeLessThan(0.1);
  });
});

describe.skipIf(!hasShared)("on real data", () => {
  test("sensitive ads reach their floors", () => {
    const ads = rowsOf(shared("ads/sensitive.tsv"));
    const [sensitive, others] = [true, false].map((is) =>
      model.screen(ads.filter(({ flags }) => !!flags === is)),
    );
    expect(share(sensitive, "block")).toBeGreaterThanOrEqual(0.75);
    expect(share(others, "block")).toBeLessThanOrEqual(0.01);
    expect(share(sensitive, "block", "review")).toBeGreaterThanOrEqual(0.88);
    expect(share(others, "block", "review")).toBeLessThanOrEqual(0.06);
  });

  test("every commonly blocked id stops its topic's plain ads, and no unrelated one", () => {
    const adsOf = (wanted) => written("plain").filter(({ topic }) => topic === wanted);
    const wrong = rowsOf(shared("taxonomies/iab/commonly-blocked.tsv")).flatMap((row) => {
      const ids = [
        ...row["content_1.0_ids"].split(",").map((id) => [id, 1]),
        ...row["ad_product_2.0_ids"].split(",").map((id) => [id.trim(), 8]),
      ];
      expect(adsOf(row.topic)).toHaveLength(4);
      return ids.flatMap(([id, cattax]) => {
        const policy = { bcat: [id], cattax };
        const passed = adsOf(row.topic).filter((ad) => judged(ad, policy)[0] === "allow");
        const lost = adsOf("unrelated").filter((ad) => judged(ad, policy)[0] !== "allow");
        return [...passed, ...lost].map(
          (ad) => `${id} ${ad.topic}: ${ad.description} -> ${model.classify(ad).categories[0]?.path}`,
        );
      });
    });
    expect([...new Set(wrong)]).toEqual([]);
  });
});
