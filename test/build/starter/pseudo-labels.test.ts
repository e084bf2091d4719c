import { describe, expect, test } from "vitest";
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
  "Premier Inn and Travelodge": "Trips > Lodging",
  "Ryanair and easyJet": "Trips > Airlines",
  "Geico or Esurance?": "Finance > Insurance",
  "LendingTree and SoFi": "Finance > Loans",
  "Purina and Iams": "Pets",
};
const rightOf = (model) => Object.entries(ADS).filter(([text, path]) => pathFor(model, text) === path).length;

describe("a taxonomy without labels", async () => {
  const mixture = await trained({ taxonomy });
  const alone = await trained({ taxonomy, starter: false });

  test("learns from pseudo-labels what its names do not say, unless told not to", () => {
    expect(rightOf(mixture.model)).toBe(5);
    expect(rightOf(alone.model)).toBeLessThan(5);
    expect(alone.summary.documents).toBe(0);
    expect(mixture.notices.join()).toContain(`added ${mixture.summary.documents} documents`);
  });

  test("still finds a category that the starter corpus knows nothing of", () => {
    for (const { model } of [mixture, alone])
      expect(pathFor(model, "Neutron stars and galaxies")).toBe("Astrophysics");
  });

  test("lists each category once", () => {
    const ids = mixture.model.classify("hotel and flight", { top: 4 }).categories.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids.length).toBeGreaterThan(2);
  });
});

test("a few labels win over pseudo-labels", async () => {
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
