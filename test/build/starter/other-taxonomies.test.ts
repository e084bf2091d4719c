import { describe, expect, test } from "vitest";
import { SMALL_SETS, splitSmallSet } from "../../../bench/support/small-sets.ts";
import { hasShared, run, scratch } from "../../helpers.js";
import { best, IAB_FILE, pathFor, trained } from "./helpers.js";

const PATHS = [
  "Trips > Lodging",
  "Trips > Airlines",
  "Finance > Insurance",
  "Finance > Loans",
  "Pets",
  "Astrophysics",
];
const taxonomy = { categories: PATHS.map((path) => ({ path: path.split(" > ") })) };
// Brands that no name hints at.
const ADS = {
  Travelodge: "Trips > Lodging",
  Wizz: "Trips > Airlines",
  Esurance: "Finance > Insurance",
  SoFi: "Finance > Loans",
  Purina: "Pets",
};
const rightOf = (model) => Object.entries(ADS).filter(([text, path]) => pathFor(model, text) === path).length;

describe("a taxonomy without labels", async () => {
  const lent = await trained({ taxonomy });
  const alone = await trained({ taxonomy, starter: false });

  test("learns from the starter corpus what its names do not say, unless told not to", () => {
    expect(rightOf(lent.model)).toBe(5);
    expect(rightOf(alone.model)).toBeLessThan(5);
    expect(alone.summary.documents).toBe(0);
    expect(lent.notices.join()).toContain(`added ${lent.summary.documents} documents`);
  });

  test("still finds a category that the starter corpus knows nothing of", () => {
    for (const { model } of [lent, alone])
      expect(pathFor(model, "Neutron stars and galaxies")).toBe("Astrophysics");
  });

  test("lists each category once", () => {
    const ids = lent.model.classify("hotel and flight", { top: 4 }).categories.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids.length).toBeGreaterThan(2);
  });
});

test("a few labels win over the starter corpus", async () => {
  const ad = { title: "Pet insurance", description: "Cover vet bills for your dog." };
  const { model } = await trained({ taxonomy, docs: [{ ...ad, category: "Finance > Loans" }] });
  expect(pathFor(model, ad)).toBe("Finance > Loans");
  expect(pathFor(model, "Purina and Iams")).toBe("Pets");
});

test("IAB codes decide where names mean nothing", async () => {
  const coded = (name, code) => ({ path: [name], codes: { "iab-ad-product-2.0": code } });
  const { model } = await trained({
    taxonomy: { categories: [coded("Desk 1", "1529"), coded("Desk 2", "1361")] },
  });
  expect(pathFor(model, "Caribbean cruises from Miami")).toBe("Desk 1");
  expect(pathFor(model, "Blackjack and roulette bonus")).toBe("Desk 2");
});

test("--no-starter adds no documents", () => {
  const file = scratch("taxonomy.txt", PATHS.join("\n"));
  const { stderr } = run(["build", "--taxonomy", file, "--no-starter", "--out", scratch("alone.model")]);
  expect(stderr).toContain("8 categories, 0 documents");
});

test.skipIf(!hasShared)(
  "IAB Ad Product 2.0 takes the starter corpus by id, and is calibrated on the tuning ads",
  async () => {
    const { model, summary } = await trained({ taxonomy: IAB_FILE });
    expect(best(model, "Premier Inn and Travelodge").path.slice(0, 2)).toEqual([
      "Travel and Tourism",
      "Accommodations",
    ]);
    expect(summary.heldOut.hF).toBeGreaterThan(0.65);
  },
);

describe.skipIf(!hasShared)("on the small labelled sets", () => {
  const scores = new Map();
  const hFOf = async (name, count) => {
    const { taxonomy, training, heldOut } = splitSmallSet(name, count, false);
    const { model } = await trained({ taxonomy, docs: training, maxPhrase: 1 });
    const { hF } = await model.evaluate(heldOut);
    model.close();
    return hF;
  };

  test.each(SMALL_SETS)("eight labels a category do %s no harm", async (name) => {
    scores.set(name, [await hFOf(name, 0), await hFOf(name, 8)]);
    expect(scores.get(name)[1]).toBeGreaterThan(scores.get(name)[0] - 0.01);
  });

  test("the means reach their floors", () => {
    const mean = (at) => SMALL_SETS.reduce((sum, name) => sum + scores.get(name)[at], 0) / SMALL_SETS.length;
    expect(mean(0)).toBeGreaterThanOrEqual(0.51);
    expect(mean(1)).toBeGreaterThanOrEqual(0.555);
  });
});
