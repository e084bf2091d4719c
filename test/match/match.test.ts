import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { readSplit } from "../../bench/support/corpus.js";
import { openModel } from "../../lib/index.js";
import { readTaxonomy } from "../../lib/io/read/taxonomy.js";
import { Random } from "../../lib/random.js";
import { iabAncestors } from "../../lib/screen/iab-tree.js";
import { built, hasShared, scratch, shared } from "../helpers.js";
import { ADS, ADS_CSV, idsOf, TRAVELOGUE, tinyModel } from "./helpers.js";

const EVERYTHING = "resort beer wine juice pub cinema laptop lager merlot mango tavern film";

let path: string;
let model: ReturnType<typeof openModel>;
let inventory: Awaited<ReturnType<typeof model.indexAds>>;
beforeAll(async () => {
  path = await tinyModel();
  model = openModel(path);
  inventory = await model.indexAds(ADS);
});

describe("ranking", () => {
  test("finds an ad that shares no word with the page, and says where they meet", () => {
    const { categories, matches } = inventory.match("Newlyweds on a romantic honeymoon");
    expect(categories[0].path).toEqual(["Travel", "Honeymoons"]);
    expect(matches[0]).toMatchObject({
      row: 1,
      id: "resort",
      text: "Overwater bungalow resort | Spa and pool",
      category: { path: ["Travel", "Resorts"] },
      why: { topic: { path: ["Travel"] }, terms: [], similarity: 0 },
    });
  });

  test("puts the page's own category before its siblings, and takes a weighted sum of the two scores", () => {
    const result = inventory.match("ale and lager", { termWeight: 0.25, top: 3 });
    expect(idsOf(result)[0]).toBe("beer");
    expect(idsOf(result).slice(1).sort()).toEqual(["juice", "wine"]);
    const [{ score, why }] = result.matches;
    expect(why.terms).toEqual(["lager"]);
    expect(score).toBeCloseTo(0.75 * why.nearness + 0.25 * why.similarity, 3);
  });

  test("matches on a brand that only the ads know", () => {
    expect(inventory.match("Zorblax").matches[0]).toMatchObject({
      id: "laptop",
      why: { terms: ["zorblax"] },
    });
  });

  test("does not let one shared word stand for a long page", () => {
    const similarity = (page) =>
      inventory.match(page, { termWeight: 1, minScore: 0 }).matches[0].why.similarity;
    expect(similarity(`Zorblax ${"xqzv ".repeat(99)}`)).toBeCloseTo(similarity("Zorblax") / 10, 3);
  });

  test("keeps both topics of a long page", () => {
    const page = `${"A laptop with a keyboard and monitor. ".repeat(30)}${"A film matinee with popcorn. ".repeat(20)}`;
    expect(idsOf(inventory.match(page, { termWeight: 0, top: 2, minScore: 0.1 }))).toEqual([
      "laptop",
      "cinema",
    ]);
  });

  test("reads HTML by its main text, marked as such or not", () => {
    expect(idsOf(inventory.match({ html: TRAVELOGUE }, { top: 1 }))).toEqual(["resort"]);
    expect(inventory.match(TRAVELOGUE)).toEqual(inventory.match({ html: TRAVELOGUE }));
  });

  test("says why there are no matches", async () => {
    expect(inventory.match(" \n").reason).toBe("empty");
    expect(inventory.match("xqzv").reason).toBe("no-known-words");
    expect(inventory.match("Lorem ipsum dolor sit amet, beer").reason).toBe("no-known-words");
    expect((await model.indexAds([])).match("beer").reason).toBe("no-related-ads");
  });

  test("gives ties to the earlier ad, and no id to an ad without one", async () => {
    const { matches } = (await model.indexAds(["", "lager", "lager"])).match("lager");
    expect(matches.map(({ row }) => row)).toEqual([2, 3]);
    expect(matches[0]).not.toHaveProperty("id");
  });

  test("is the same from a file, and with the TypeScript engine", async () => {
    const other = await openModel(path, { engine: "ts" }).indexAds(scratch("ads.csv", ADS_CSV));
    expect(other.size).toBe(ADS.length);
    expect(idsOf(other.match("wine and a film"))).toEqual(idsOf(inventory.match("wine and a film")));
  });

  test("gives scores from 0 to 1, in order, for any text", () => {
    const word = fc.oneof(
      fc.constantFrom(...EVERYTHING.split(" "), "<p>", "\x1f"),
      fc.string({ unit: "binary" }),
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 200, size: "max" }), (words) => {
        const scores = inventory.match(words.join(" ")).matches.map(({ score }) => score);
        expect(scores).toEqual(scores.filter((score) => score > 0 && score <= 1).sort((a, b) => b - a));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("refuses bad options and pages, and a closed model", async () => {
    expect(() => inventory.match("beer", { top: 0 })).toThrow(/top must be/);
    expect(() => inventory.match("beer", { block: "Drinks" })).toThrow(/block must be a list/);
    expect(() => inventory.match({ url: "https://example.com" })).toThrow(/page must be/);
    const closing = openModel(path);
    const orphan = await closing.indexAds(ADS);
    closing.close();
    expect(() => orphan.match("beer")).toThrow(expect.objectContaining({ code: "MODEL_CLOSED" }));
  });
});

describe("a large inventory", () => {
  let large: typeof inventory;
  beforeAll(async () => {
    const random = new Random(1);
    const ads = Array.from({ length: 9000 }, (_, i) => {
      const { id, title, description } = ADS[random.below(ADS.length)];
      return { id, title, description: `${description} brand${i} size${random.below(50)}` };
    });
    large = await model.indexAds(ads);
  });

  test.each(["lager size7", "romantic honeymoon", "brand8888"])(
    "is shortlisted with no loss for %s",
    (page) => {
      const scores = (exact) => large.match(page, { exact }).matches.map(({ score }) => score);
      expect(scores(false)).toEqual(scores(true));
    },
  );

  test("still fills the list when the best ads are blocked", () => {
    const ids = idsOf(large.match("lager stout brewery", { block: ["Beer", "Wine"], top: 300 }));
    expect(ids).toEqual(Array(300).fill("juice"));
  });
});

describe("blocking", () => {
  const missing = (options, from = inventory) => {
    const all = (more) => idsOf(from.match(EVERYTHING, { ...more, top: 100, minScore: 0 }));
    return all({})
      .filter((id) => !all(options).includes(id))
      .sort();
  };

  test.each(["Drinks", "drinks", " DRINKS "])("removes the subtree of %j", (label) => {
    expect(missing({ block: [label] })).toEqual(["beer", "juice", "wine"]);
  });

  test.each(["Drinks > Beer", "drinks/beer", "Beer"])("spares the siblings of %j", (label) => {
    expect(missing({ block: [label] })).toEqual(["beer"]);
  });

  test("follows IAB's tree, wherever the model files its ids", () => {
    expect(missing({ block: ["1002"], cattax: 8 })).toEqual(["beer", "pub", "wine"]);
  });

  test("takes an IAB id finer than the model's to the category that would hold it", () => {
    expect(missing({ block: ["1107"], cattax: 8 })).toEqual(["laptop"]);
  });

  test("removes an ad that may be in the category, and one that could be anything", async () => {
    const doubtful = await model.indexAds([
      { id: "either", title: "mango lager" },
      { id: "parent", title: "beverage" },
      { id: "unknown", title: "xqzv" },
      ...ADS,
    ]);
    const shown = (block) => idsOf(doubtful.match("mango lager xqzv", { block, top: 100, minScore: 0 }));
    expect(shown([])).toEqual(expect.arrayContaining(["either", "parent", "unknown", "juice"]));
    expect(shown(["Beer"])).toContain("juice");
    for (const id of ["either", "parent", "unknown"]) expect(shown(["Beer"])).not.toContain(id);
  });

  test.each([
    [{ block: ["Bear"] }, /no category "Bear"/],
    [{ block: ["1002"] }, /no category "1002"/],
    [{ block: ["1002", "99"], cattax: 8 }, /cannot block "99": iab-ad-product-2.0 has no such id/],
    [{ block: ["1361"], cattax: 8 }, /cannot block "1361": no category of the model maps to it/],
    [{ block: ["179"], cattax: 7 }, /the model has ids for cattax 8, 1 only/],
  ])("never ignores %j", (options, message) => {
    expect(() => inventory.match("", options)).toThrow(message);
  });

  test("works on a model whose own ids are IAB's", async () => {
    const categories = [
      { id: "IAB8", path: ["Food"] },
      { id: "IAB8-5", path: ["Food", "Beer"] },
      { id: "IAB8-18", path: ["Food", "Wine"] },
    ];
    const docs = ADS.slice(1, 3).map((ad, i) => ({ ...ad, category: categories[i + 1].id }));
    const own = openModel(
      await built({ method: "auto", taxonomy: { scheme: "iab-content-1.0", categories }, docs }),
    );
    const drinks = await own.indexAds(ADS.slice(1, 3));
    expect(missing({ block: ["iab8-18"], cattax: 1 }, drinks)).toEqual(["wine"]);
    expect(missing({ block: ["IAB8"], cattax: 1 }, drinks)).toEqual(["beer", "wine"]);
  });
});

describe.skipIf(!hasShared)("on outside data", () => {
  test.each([
    "Ad Product Taxonomy 2.0",
    "Content Taxonomy 1.0",
    "Content Taxonomy 2.2",
    "Content Taxonomy 3.1",
  ])("knows the tree of IAB's %s", async (name) => {
    const { scheme, categories } = await readTaxonomy(shared(`taxonomies/iab/${name}.tsv`));
    const ids = new Map(categories.map(({ id, path }) => [path.join(">"), id.toLowerCase()]));
    const above = (path) => path.slice(1).map((_, depth) => ids.get(path.slice(0, depth + 1).join(">")));
    expect(iabAncestors(scheme)).toEqual(
      new Map(categories.map(({ id, path }) => [id.toLowerCase(), above(path)])),
    );
  });

  test("finds far more ads of the page's own category than shared words do", async () => {
    const corpus = shared("corpora/odp-2level");
    const odp = openModel(await built({ docs: `${corpus}/train.tsv`, maxPhrase: 1 }));
    const [pages, ads] = [0, 1].map((side) =>
      readSplit(corpus, "validation").filter((_, i) => i % 2 === side),
    );
    const indexed = await odp.indexAds(ads);
    const own = (options) =>
      pages.flatMap((page) =>
        indexed.match(page, options).matches.filter(({ row }) => ads[row - 1].category === page.category),
      ).length;
    expect(own({})).toBeGreaterThan(1.8 * own({ termWeight: 1 }));
  });
});
