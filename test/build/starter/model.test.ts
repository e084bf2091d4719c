import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openModel } from "../../../lib/index.js";
import { hasShared, SHARED } from "../../helpers.js";
import { best, IAB_FILE } from "./helpers.js";

const model = openModel();

test.each([
  ["Cheap flights to Rome. Compare airlines and book today", "1537"],
  ["Beachfront hotel with free breakfast", "1533"],
  ["Compare car insurance quotes in two minutes", "1341"],
  ["Refinance your mortgage at a low fixed rate", "1348"],
  ["Injured in a crash? Our attorneys fight for you", "1417"],
  ["Blocked drain? Local plumbers, 24 hours", "1411"],
  ["Bet on tonight's NBA games with boosted odds", "1366"],
  ["Single malt Scotch, aged 18 years", "1006"],
  ["Cash before payday, no credit check", "1349"],
  ["9mm ammo in bulk, ships fast", "1577"],
  ["Teeth cleaning and exam for new patients", "1384"],
  ["Earn your MBA while you work", "1299"],
])("%s", (text, code) => {
  expect(best(model, text).codes).toEqual({ "iab-ad-product-2.0": code });
});

test("ids are readable", () => {
  expect(best(model, "cheap flights").id).toBe("travel/flights");
});

test("the corpus's searches give related terms", () => {
  expect(model.related("mortgage", { top: 30 }).map(({ term }) => term)).toContain("refinance");
});

test("it is at most 30 MB", () => {
  expect(model.info().bytes).toBeLessThanOrEqual(30e6);
});

test.each([
  "Click here to learn more",
  "You won't believe what happened next",
  "Limited time offer! Shop now and save 20%",
  "Don't miss out. Sign up today!",
])("%j names no product", (text) => {
  expect(model.classify(text)).toMatchObject({ categories: [], reason: "no-product" });
});

test.each(["test test 123", "(not set)", "asdf qwer zxcv"])("%j has no known words", (text) => {
  expect(model.classify(text).reason).toBe("no-known-words");
});

test.each([
  ["shoes", "fashion"],
  ["insurance", "money"],
  ["gifts", "gifts-celebrations"],
  [
    "Happy Friday everyone! You asked, and we listened: the mattress that you love is finally back",
    "home-garden-goods",
  ],
])("%j names a product, with or without talk around it", (text, top) => {
  expect(best(model, text).id.split("/")[0]).toBe(top);
});

describe("an advertiser", () => {
  const title = "Tonight's the night. Don't miss out";

  test.each([
    [{ advertiser: "Domino's" }, "eating-out"],
    [{ advertiser: "The Home Depot, Inc." }, "shops-marketplaces"],
    [{ advertiser: ["unheard-of.example", "geico.com"] }, "money"],
    [{ url: "https://m.Hertz.co.uk/offers?x=1" }, "cars-transport"],
    // As words, these are footwear and a fruit.
    [{ advertiser: "Boots" }, "health-care"],
    [{ url: "www.apple.com" }, "electronics"],
  ])("%j settles an ad that says nothing", (fields, top) => {
    expect(model.classify({ title }).reason).toBe("no-product");
    expect(best(model, { title, ...fields }).id.split("/")[0]).toBe(top);
  });

  test("yields to a product that the ad names", () => {
    expect(best(model, { title: "Car insurance from £99", advertiser: "Tesco" }).id).toBe(
      "money/insurance/car-insurance",
    );
  });

  test("is named in an explanation", () => {
    const { explanation } = model.classify({ title, advertiser: "Boots" }, { explain: true });
    expect(explanation.terms.map(({ term }) => term)).toContain("(advertiser)");
  });
});

describe.skipIf(!hasShared)("on real ads", () => {
  const FLOORS = [
    ["ads/social.tsv", 0.61],
    ["real-ads.tsv", 0.72],
    ["ads/native.tsv", 0.74],
  ];
  const evaluate = (files) =>
    model.evaluate(
      files.map((file) => join(SHARED, "data", file)),
      { taxonomy: IAB_FILE, labelColumn: "iab_id" },
    );

  test.each(FLOORS)("it reaches its floor on %s", async (file, floor) => {
    expect((await evaluate([file])).hF).toBeGreaterThanOrEqual(floor);
  });

  test("it is calibrated, and seldom abstains", async () => {
    const { calibrationError, coverage } = await evaluate(FLOORS.map(([file]) => file));
    expect(calibrationError).toBeLessThanOrEqual(0.05);
    expect(coverage).toBeGreaterThanOrEqual(0.95);
  });

  test("it is seldom sure of a vague one", async () => {
    const confidences = [];
    for await (const { categories } of model.classifyStream(join(SHARED, "data", "ads", "vague.tsv")))
      confidences.push(categories[0]?.confidence ?? 0);
    const shareOf = (holds) => confidences.filter(holds).length / confidences.length;
    expect(shareOf((confidence) => confidence === 0)).toBeGreaterThanOrEqual(0.4);
    expect(shareOf((confidence) => confidence >= 0.5)).toBeLessThanOrEqual(0.2);
  });
});
