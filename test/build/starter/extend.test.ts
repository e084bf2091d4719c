import { beforeAll, describe, expect, test } from "vitest";
import { widenTaxonomy } from "../../../lib/build/starter/extend-taxonomy.js";
import { readTopics } from "../../../lib/build/starter/topics.js";
import { openModel } from "../../../lib/index.js";
import { run, scratch } from "../../helpers.js";
import { best, pathFor, trained, tuningRows } from "./helpers.js";

describe("labels", () => {
  const topics = readTopics();
  const addedBy = (...labels) =>
    widenTaxonomy(topics, labels).categories.slice(widenTaxonomy(topics, []).categories.length);

  test("that are ids, IAB ids, paths in any case or names add nothing", () => {
    expect(addedBy("travel/flights", "1537", "TRAVEL>flights", "cruises")).toEqual([]);
  });

  test("that are new take their parent's code, and never a topic's id", () => {
    expect(addedBy("Travel > Flights > Private Jets", "Travel!")).toEqual([
      {
        id: "travel/flights/private-jets",
        path: ["Travel", "Flights", "Private Jets"],
        codes: { "iab-ad-product-2.0": "1537" },
      },
      { path: ["Travel!"] },
    ]);
  });

  test.each(["9999", "travel/flihgts"])("such as %s are refused as mistyped ids", (label) => {
    const docs = scratch("mine.csv", `category,title\n${label},Cheap fares\n`);
    const { status, stderr } = run(["build", "--starter", "--docs", docs, "--out", scratch("mine.model")]);
    expect(status).toBe(1);
    expect(stderr).toContain(`"${label}" is not the id of a starter topic`);
  });
});

describe("an extended model", () => {
  // Each contradicts dozens of starter lines.
  const docs = [
    {
      category: "Travel > Flights > Private Jets",
      title: "Private jet charter",
      description: "Fly on your own schedule.",
    },
    { category: "Competitors", title: "Geico car insurance", description: "Get a Geico quote and save." },
    {
      category: "1373",
      title: "Wine club membership",
      description: "Six bottles from small wineries each month.",
    },
    {
      category: "fitness/gyms",
      title: "Treadmills and rowing machines",
      description: "Cardio equipment for sale.",
    },
  ];
  let model;
  let notices;
  beforeAll(async () => {
    ({ model, notices } = await trained({ starter: true, docs }));
  });

  test("gives the user's ads the user's labels", () => {
    expect(docs.map((ad) => best(model, ad).id)).toEqual([
      "travel/flights/private-jets",
      "competitors",
      "gifts-celebrations/hampers-baskets",
      "fitness/gyms",
    ]);
  });

  test.each([
    ["Charter a private jet to Aspen", "Travel > Flights > Private Jets"],
    ["Switch to Geico today", "Competitors"],
    ["Join our monthly wine club", "Gifts & Celebrations > Hampers & Baskets"],
    ["Rowing machines and treadmills, delivered free", "Fitness > Gyms"],
  ])("files the similar ad %j with them", (text, path) => {
    expect(pathFor(model, text)).toBe(path);
  });

  test.each([
    ["Cheap flights to Rome", "Travel > Flights"],
    ["Compare auto insurance rates from Progressive and Allstate", "Money > Insurance > Car Insurance"],
    ["Napa cabernet sauvignon, 94 points", "Alcoholic Drinks > Wine"],
  ])("leaves %j where it was", (text, path) => {
    expect(pathFor(model, text)).toBe(path);
  });

  test("names the categories that it added", () => {
    expect(notices).toContain(
      'added to the starter taxonomy: "Travel > Flights > Private Jets", "Competitors"',
    );
  });
});

describe("corrections", () => {
  const tuning = tuningRows().map(([category, title, description, url]) => ({
    category,
    title,
    description,
    url,
  }));
  const others = tuning.filter((_, at) => at % 10 > 0);
  // A user who disagrees with the model on every tenth ad, and also labels one that names nothing and one by IAB's id.
  const refiled = tuning
    .filter((_, at) => at % 10 === 0)
    .map((ad, at) => ({ ...ad, category: others[(37 * at) % others.length].category }));
  const vague = { category: "Travel > Cruises", title: "The wait is over" };
  const coded = { category: "1170", title: "Sugar-free chewing gum and mints" };
  let model;
  beforeAll(async () => {
    ({ model } = await trained({ starter: true, docs: [...refiled, vague, coded], maxPhrase: 1 }));
  });

  test("give every labelled ad its label", () => {
    const docs = [...refiled, vague];
    expect(docs.map((ad) => pathFor(model, ad))).toEqual(docs.map(({ category }) => category));
  });

  test("take an IAB id for any topic that carries it", () => {
    expect(pathFor(model, coded)).toBe("Groceries > Pantry > Sweets, Gum & Mints");
  });

  test("leave the other ads nearly as they were", async () => {
    const [before, after] = [await openModel().evaluate(others), await model.evaluate(others)];
    expect(after.hF).toBeGreaterThan(before.hF - 0.04);
  });
});
