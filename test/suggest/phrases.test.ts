import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { range } from "../../lib/arrays.js";
import { topK } from "../../lib/sparse/top-k.js";
import { ListReader, ListWriter } from "../../lib/suggest/id-lists.js";
import { wordKeys } from "../../lib/suggest/tokens.js";
import { ANALYZERS } from "../../lib/text/analyzer.js";
import { docsOf } from "../corpora.js";
import { opened } from "../helpers.js";

const OTHER = docsOf({ Other: range(30).map((i) => `Fresh bread, cakes and buns from oven number ${i}.`) });

async function contentOf(docs, options?) {
  const model = await opened({
    docs: [...docs.map((doc) => ({ category: "Topic", ...(doc.at ? { title: doc } : doc) })), ...OTHER],
    ...options,
  });
  return model.concept("Topic", { top: 200 }).content.map(({ text }) => text);
}

describe("phrases", () => {
  const departments = ["Leeds", "Oslo", "Lima", "Kyoto"].map(
    (town, i) =>
      `${town}. The Department of Computer Science ${["is old", "has labs", "was moved", "can help"][i]}.`,
  );

  it("are whole, with function words only inside", async () => {
    const content = await contentOf(departments);
    expect(content).toContain("department of computer science");
    for (const fragment of ["department of", "of computer", "department of computer", "the", "computer"])
      expect(content).not.toContain(fragment);
  });

  it("keep to maxPhrase", async () => {
    const content = await contentOf(departments, { maxPhrase: 2 });
    expect(content).toContain("computer science");
    expect(content.filter((text) => text.split(" ").length > 2)).toEqual([]);
  });

  it("are spelled as people write them", async () => {
    const items = [
      "men's t-shirts",
      "café tables",
      "at&t plans",
      "c++ compilers",
      "node.js hosting",
      "bed & breakfast",
      "3.5 inch drives",
    ];
    expect(await contentOf([items.join(", ").toUpperCase()])).toEqual(expect.arrayContaining(items));
  });

  it("take the commonest spelling, and are found by any", async () => {
    const model = await opened({
      docs: [...docsOf({ Net: ["wi fi, mesh router", "Wi-Fi, mesh router", "wi-fi, modem"] }), ...OTHER],
    });
    expect(model.concept("Net").content[0].text).toBe("wi-fi");
    expect(model.suggest("WI FI").senses).toEqual(model.suggest("wi-fi").senses);
  });

  it("cross no comma, bar, sentence end or field, and come from no address or advertiser", async () => {
    const doc = {
      title: "red wine, white rum | dark ale",
      description: "Dry gin. Pale cider at www.cellar.com",
      url: "vintners.example/port-sale",
      advertiser: "Harbour Merchants",
    };
    const content = await contentOf([doc, doc]);
    expect(content.filter((text) => text.includes(" ")).sort()).toEqual([
      "dark ale",
      "dry gin",
      "pale cider",
      "red wine",
      "white rum",
    ]);
    expect(content.join(" ")).not.toMatch(/cellar|vintners|port|merchants/);
  });

  it("leave out boilerplate, by its distribution over the categories", async () => {
    const trades = ["plumber", "florist", "dentist", "tailor", "baker", "lawyer"];
    const docs = trades.flatMap((trade) =>
      range(8).map((i) => ({
        category: trade,
        title: `Official site. Local ${trade} shop ${i}. Click here`,
      })),
    );
    const content = (await opened({ docs })).concept("florist", { top: 200 }).content.map(({ text }) => text);
    expect(content).toContain("florist");
    expect(content.join(" ")).not.toMatch(/official|site|click/);
  });

  it("are found in a script without spaces", async () => {
    expect(await contentOf(["東京ホテル、温泉旅館", "東京ホテル、朝食"])).toContain("東京ホテル");
  });

  it("have the plain analyzer's own words under it", () => {
    const text = fc.string({ unit: fc.constantFrom(..."aB9é'’-&.,| \u00a0\u0301東#+") });
    fc.assert(
      fc.property(
        text,
        (one) => void expect(wordKeys(one, ANALYZERS.plain)).toEqual(ANALYZERS.plain.words(one)),
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("id lists", () => {
  it("give back what was written", () => {
    const list = fc.uniqueArray(fc.nat(2 ** 31)).map((ids) => ids.sort((left, right) => left - right));
    const property = fc.property(fc.array(list), (lists) => {
      const writer = new ListWriter();
      for (const ids of lists) writer.add(ids);
      const reader = new ListReader(writer.finish(), 2 ** 32);
      expect(lists.map((_, i) => range(reader.read(i)).map((at) => reader.ids[at]))).toEqual(lists);
    });
    fc.assert(property, { seed: 1 });
  });

  it("give no id past their bound, whatever the bytes", () => {
    const property = fc.property(fc.uint8Array(), (bytes) => {
      const reader = new ListReader({ offsets: Uint32Array.of(0, bytes.length), bytes }, 300);
      expect(range(reader.read(0)).every((at) => reader.ids[at] < 300)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });
});

it("topK is the start of a full sort", () => {
  const property = fc.property(
    fc.array(fc.nat(5), { maxLength: 60 }),
    fc.integer({ min: 1, max: 20 }),
    (scores, top) => {
      const ids = range(scores.length);
      const sorted = ids.filter((id) => scores[id] > 0).sort((left, right) => scores[right] - scores[left]);
      expect(topK(Uint32Array.from(ids).reverse(), ids.length, Float64Array.from(scores), top)).toEqual(
        sorted.slice(0, top),
      );
    },
  );
  fc.assert(property, { seed: 1 });
});
