import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { range } from "../../lib/arrays.js";
import { WEIGHTINGS } from "../../lib/suggest/suggestion.js";
import { docsOf, SHOP } from "../corpora.js";
import { built, opened, scratch } from "../helpers.js";
import { namesOf, textsOf } from "./helpers.js";

const model = await opened({ docs: SHOP });
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

describe("senses", () => {
  it("merge categories of one meaning, and split a branch that holds two", () => {
    const suggestion = model.suggest("mouse");
    expect(namesOf(suggestion)).toEqual(["Mice", "Pests", "Toys"]);
    const [mice, pests, toys] = suggestion.senses.map(textsOf);
    expect(mice).toEqual(expect.arrayContaining(["gaming mouse", "usb receiver"]));
    expect(pests).toEqual(expect.arrayContaining(["mouse trap", "rodent control"]));
    expect(toys).toEqual(expect.arrayContaining(["mickey mouse", "plush doll"]));
    expect(mice.join()).not.toMatch(/trap|doll|printer/);
    expect(namesOf(model.suggest("mouse", { weighting: "lcf" }))).toEqual(["Tech", "Home"]);
  });

  it("merge plurals, and never give the keyword back", () => {
    const texts = textsOf(model.suggest("Mouse", { top: 100 }).senses[0]);
    expect(texts.filter((text) => /^usb receivers?$/.test(text))).toHaveLength(1);
    expect(texts).not.toContain("mouse");
    expect(textsOf(model.suggest("mouse pads", { top: 100 }).senses[0]).join()).not.toMatch(/mouse pad/);
  });

  it("follow titles, not a sentence that is pasted into many descriptions", async () => {
    const pasted = "Cheer them on as you watch the big game at home.";
    const shirts = range(40).map((i) => ({
      category: "Shirts",
      title: `Team shirt ${i}`,
      description: pasted,
    }));
    const watches = range(5).map((i) => ({
      category: "Watches",
      title: `Steel watch ${i}`,
      description: "Black dial.",
    }));
    const shop = await opened({ docs: [...shirts, ...watches] });
    expect(namesOf(shop.suggest("watch"))[0]).toBe("Watches");
  });

  it("become one list when flat", () => {
    const { senses } = model.suggest("mouse", { flat: true, top: 30 });
    expect(senses).toMatchObject([{ concept: null }]);
    expect(textsOf(senses[0])).toEqual(expect.arrayContaining(["usb receiver", "rodent control"]));
  });

  it("get the others' keywords as negatives, but none that would block their own", () => {
    const { senses } = model.suggest("mouse", { negatives: true });
    expect(senses[0].negatives).toEqual(expect.arrayContaining(["mouse trap", "plush doll"]));
    for (const sense of senses)
      for (const negative of sense.negatives)
        for (const text of ["mouse", ...textsOf(sense)]) expect(` ${text} `).not.toContain(` ${negative} `);
    expect(model.suggest("mouse", { under: "Pests", negatives: true }).senses[0].negatives).toContain(
      "gaming mouse",
    );
  });
});

describe("under", () => {
  it.each(WEIGHTINGS)("narrows %s to a subtree", (weighting) => {
    const suggestion = model.suggest("mouse", { under: "home > pests", weighting });
    expect(namesOf(suggestion)).toEqual(["Pests"]);
    expect(textsOf(suggestion.senses[0])).toContain("rat poison");
    expect(textsOf(suggestion.senses[0]).join()).not.toMatch(/usb|doll/);
  });

  it("widens to the phrases of a larger one", () => {
    const under = (category) => textsOf(model.suggest("mouse trap", { under: category, top: 30 }).senses[0]);
    expect(under("Pests")).not.toContain("plush doll");
    expect(under("Home")).toContain("plush doll");
  });

  it("names the nearest categories to an unknown one", () => {
    expect(() => model.suggest("mouse", { under: "Tech > Keybords" })).toThrow(
      failure("UNKNOWN_CATEGORY", /nearest are "Tech > Keyboards"/),
    );
  });
});

describe("a keyword that no concept holds", () => {
  it("is matched by its singular or its words", () => {
    expect(model.suggest("mouse traps")).toMatchObject({
      matchedBy: "phrase",
      senses: [{ concept: { path: ["Home", "Pests"] } }],
    });
    expect(model.suggest("poison for a mouse")).toMatchObject({
      matchedBy: "words",
      senses: [{ concept: { path: ["Home", "Pests"] } }],
    });
  });

  it("is matched by its associations", async () => {
    const log = [...Array(5).fill("marriott resort"), ...range(20).map((i) => `other query${i}`)].join("\n");
    const suggestion = (await opened({ docs: SHOP, queries: scratch("log.txt", log) })).suggest("marriott");
    expect([suggestion.matchedBy, ...namesOf(suggestion)]).toEqual(["associations", "Hotels"]);
  });

  it.each(["auto", "lcf", "jaccard"])("is matched by its classification under %s", async (weighting) => {
    const suggestion = (await opened({ docs: SHOP, method: "auto" })).suggest("poisoning rodent", {
      weighting,
    });
    expect(suggestion.matchedBy).toBe("classification");
    expect(textsOf(suggestion.senses[0])).toContain("mouse trap");
  });

  it.each([
    [" ", {}, "empty"],
    ["qzxv", {}, "no-known-words"],
    ["?!", {}, "no-known-words"],
    ["constructor", {}, "no-known-words"],
    ["mouse", { under: "Travel" }, "not-under-category"],
  ])("%j says why it has nothing", (keyword, options, reason) => {
    expect(model.suggest(keyword, options)).toEqual({ keyword, senses: [], reason });
  });

  it("always gets senses or a reason", () => {
    const word = fc.oneof(
      fc.constantFrom("mouse", "the", "beach", "pads", "-"),
      fc.string({ unit: "binary", maxLength: 4 }),
    );
    const options = fc.record({
      weighting: fc.constantFrom(...WEIGHTINGS),
      flat: fc.boolean(),
      negatives: fc.boolean(),
      under: fc.constantFrom(undefined, "Home", "Mice"),
    });
    const property = fc.property(fc.array(word, { maxLength: 4 }), options, (words, given) => {
      const { senses, reason } = model.suggest(words.join(" "), given);
      expect(senses.length === 0).toBe(reason !== undefined);
      for (const { keywords } of senses)
        expect(keywords.every(({ score }) => Number.isFinite(score))).toBe(true);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});

describe("building", () => {
  it("ranks what people search for higher", async () => {
    const placeOf = (from) => textsOf(from.suggest("mouse trap").senses[0]).indexOf("rodent control");
    const searched = await opened({ docs: SHOP, queries: scratch("log.txt", "rodent control\n".repeat(20)) });
    expect(placeOf(searched)).toBeGreaterThanOrEqual(0);
    expect(placeOf(searched)).toBeLessThan(placeOf(model));
  });

  it("files unlabelled texts where the classifier is sure", async () => {
    const docs = docsOf({
      Hotels: range(30).map((i) => `beach resort, hotel rooms, suite ${i}`),
      Cars: range(30).map((i) => `used cars, car dealer, model ${i}`),
    });
    const unlabelled = scratch("fresh.txt", "beach resort, hotel rooms, glamping pods\nquantum yodelling\n");
    const notices = [];
    const fresh = await opened({ docs, unlabelled, method: "auto", onNotice: (line) => notices.push(line) });
    expect(fresh.suggest("glamping pods")).toMatchObject({
      matchedBy: "phrase",
      senses: [{ concept: { path: ["Hotels"] } }],
    });
    expect(fresh.suggest("yodelling").matchedBy).not.toBe("phrase");
    expect(fresh.info().documents).toBe(60);
    expect(notices.join()).toMatch(/filed 1 of 2/);
  });

  it.each(["english", "plain"])("suggests from a taxonomy alone, with the %s analyzer", async (analyzer) => {
    const paths = [
      "Kitchen > Coffee Makers > Espresso Machines",
      "Kitchen > Coffee Makers > French Presses",
      "Garden > Lawn Mowers",
    ];
    const bare = await opened({ taxonomy: scratch("tree.txt", paths.join("\n")), method: "auto", analyzer });
    expect(textsOf(bare.suggest("coffee makers").senses[0])).toEqual(
      expect.arrayContaining(["espresso machines", "french presses"]),
    );
    expect(textsOf(bare.suggest("espresso machines").senses[0])).toContain("french presses");
  });

  it("gives the same bytes on any number of threads", async () => {
    const [one, two] = await Promise.all([1, 2].map((threads) => built({ docs: SHOP, threads })));
    expect(readFileSync(one).equals(readFileSync(two))).toBe(true);
  });

  it("copes with documents that have no words", async () => {
    const empty = await opened({ docs: docsOf({ "?": ["!", ""] }), method: "auto" });
    expect(empty.suggest("anything").senses).toEqual([]);
  });
});

it("concept browses the hierarchy", () => {
  expect(model.concept().children.map(({ path }) => path[0])).toEqual(["Home", "Tech", "Travel"]);
  const { concept, content, children } = model.concept("travel", { top: 2 });
  expect(concept.path).toEqual(["Travel"]);
  expect(content.map(({ text }) => text)).toEqual(["beach resort", "free breakfast"]);
  expect(children).toMatchObject([{ path: ["Travel", "Hotels"], documents: 4 }]);
});

it("refuses bad options, and a closed model", async () => {
  expect(() => model.suggest(7)).toThrow(failure("INVALID_OPTION", /keyword/));
  expect(() => model.suggest("mouse", { top: 0 })).toThrow(failure("INVALID_OPTION", /top/));
  expect(() => model.suggest("mouse", { weighting: "tf" })).toThrow(failure("INVALID_OPTION", /weighting/));
  expect(() => model.suggest("a".repeat(1001))).toThrow(failure("LIMIT_EXCEEDED", /1000/));
  await expect(built({ docs: SHOP, maxPhrase: 0 })).rejects.toThrow(failure("INVALID_OPTION", /maxPhrase/));
  const closed = await opened({ docs: SHOP });
  closed.suggest("mouse", { weighting: "lcf" });
  closed.close();
  expect(() => closed.suggest("mouse")).toThrow(failure("MODEL_CLOSED", /closed/));
});
