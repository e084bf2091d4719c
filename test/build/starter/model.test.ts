import { join } from "node:path";
import { expect, test } from "vitest";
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

test.skipIf(!hasShared)("it reaches its floor on real ads", async () => {
  const ads = join(SHARED, "data", "real-ads.tsv");
  const { hF } = await model.evaluate(ads, { taxonomy: IAB_FILE, labelColumn: "iab_id" });
  expect(hF).toBeGreaterThanOrEqual(0.7);
});
