import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { widenTaxonomy } from "../../lib/build/starter/extend-taxonomy.js";
import { readTopics } from "../../lib/build/starter/topics.js";
import { applyMapping } from "../../lib/io/read/mapping/apply-mapping.js";
import { nameKey } from "../../lib/io/read/mapping/names.js";
import { readMapping } from "../../lib/io/read/mapping/read-mapping.js";
import { readTaxonomy } from "../../lib/io/read/taxonomy.js";
import { Random } from "../../lib/random.js";
import { hasShared, opened, scratch, shared } from "../helpers.js";
import { file } from "./helpers.js";

const AD_PRODUCT = "iab-ad-product-2.0";
const taxonomyOf = (paths) => ({
  categories: Object.entries(paths).map(([id, path]) => ({ id, path: path.split(" > ") })),
});
const DRINKS = taxonomyOf({ 11: "Drinks", 12: "Drinks > Tea", 13: "Drinks > Coffee" });
const STARTER = widenTaxonomy(readTopics(), []);

async function codesOf(taxonomy, text, name = "m.csv", onNotice?) {
  const mapping = await readMapping(file(name, text), { onNotice });
  return applyMapping(taxonomy, mapping).categories.map(({ codes }) => codes?.[mapping.schemes[0]]);
}

describe("stale ids", () => {
  test.each([
    "Name,Unique ID,Shop ID\nDrinks,10,d\nTea,11,t\nCoffee,12,c",
    "id,Shop ID,name\n10,d,Drinks\n11,t,Tea\n12,c,Coffee",
    "id,Bezeichnung,Shop ID\n10,Drinks,d\n11,Tea,t\n12,Coffee,c",
    "id,path,shop\n10,Drinks,d\n11,Drinks > Tea,t\n12,Drinks > Coffee,c",
    "id,Tier 1,Tier 2,shop\n12,Drinks,Coffee,c\n10,Drinks,,d\n11,Drinks,Tea,t",
    "Shop ID,Shop name,Source ID,Source name\nd,Tea,10,Drinks\nt,Coffee,11,Tea\nc,Drinks,12,Coffee",
    "id,name,shop\n11,Drinks,d\n13,Tea,t\n12,Coffee,c",
  ])("give way to names in layout %#", async (text) => {
    expect(await codesOf(DRINKS, text)).toEqual(["d", "t", "c"]);
  });

  test("are reported", async () => {
    const notices = [];
    await codesOf(DRINKS, "id,name,shop\n11,Drinks,d\n13,Tea,t", "m.csv", (it) => notices.push(it));
    expect(notices).toEqual([
      expect.stringMatching(/1 of its rows .* matched by name; the first is on line 3/),
    ]);
  });

  test.each([
    ["another category's name", "11,Drinks,d\n12,Tea,t\n13,Juice,j"],
    ["a new name and a shifted id", "10,Drinks,d\n11,Tea,t\n12,Java,c"],
  ])("give no code, nor an inherited one, to a row with %s", async (_, rows) => {
    expect(await codesOf(DRINKS, `id,name,shop\n${rows}`)).toEqual(["d", "t", undefined]);
  });

  test("are told apart by tiers where categories share a name", async () => {
    const taxonomy = taxonomyOf({
      1: "Men",
      2: "Men > Shoes",
      3: "Women",
      4: "Women > Shoes",
      5: "Women > Women",
    });
    const text = "id,Tier 1,Tier 2,shop\n4,Men,Shoes,m\n2,Women,Shoes,w\n9,Horses,Shoes,h\n3,Women,Women,x";
    expect(await codesOf(taxonomy, text)).toEqual([undefined, "m", undefined, "w", "x"]);
  });

  test("never give a wrong code, however the taxonomy was renumbered", async () => {
    const word = (number) => `q${number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}o`;
    for (let seed = 0; seed < 40; seed++) {
      const random = new Random(seed);
      const names = Array.from({ length: 30 }, (_, at) => word(700 + 29 * at));
      const paths = names.map((name, at) => (at % 5 ? [names[at - (at % 5)], name] : [name]));
      const taxonomy = { categories: paths.map((path, at) => ({ id: `${100 + at}`, path })) };
      let shift = 0;
      const rows = names.map((name, at) => {
        if (random.below(8) === 0) shift += 1 + random.below(2);
        return `${100 + at + shift},${random.below(6) ? name : "Renamed"},c${at}`;
      });
      const codes = await codesOf(taxonomy, `id,name,shop\n${random.shuffle([...rows]).join("\n")}`);
      expect(codes).toEqual(rows.map((row, at) => (row.includes("Renamed") ? undefined : `c${at}`)));
    }
  });

  test("are found against the starter's topics", async () => {
    const text = `${AD_PRODUCT},name,shop\n1364,Contests,c\n1366,Lottery,l\n1367,Sports Betting,s`;
    const codes = await codesOf(STARTER, text);
    const codeOf = (name) => codes[STARTER.categories.findIndex(({ path }) => path.at(-1) === name)];
    const names = [
      "Contests",
      "Giveaways & Sweepstakes",
      "Lotteries",
      "Sports Betting",
      "Virtual & Social Betting",
    ];
    expect(names.map(codeOf)).toEqual(["c", undefined, "l", "s", undefined]);
  });
});

describe("a mapping that lists only some of the starter's topics", () => {
  const codesByName = async (header, rows, onNotice?) => {
    const codes = await codesOf(STARTER, [`${AD_PRODUCT},${header}`, ...rows].join("\n"), "m.csv", onNotice);
    return Object.fromEntries(STARTER.categories.map(({ path }, at) => [path.at(-1), codes[at]]));
  };

  test.each([
    ["shares no word with its id's topic", "1281,Floor Coverings,x", "Fireplaces & Stoves"],
    ["fits a nearby topic as well", "1343,Motor Insurance,x", "Life Insurance"],
    ["lies at another depth", "1268,Goods > Rooms > Nursery Furniture,x", "Furniture"],
  ])("gives no code to a row whose name %s, and says how to get it", async (_, row, topic) => {
    const notices = [];
    const rows = ["1076,Hobbies > Antiques,a", row, "1363,Betting > Contests,c"];
    const codes = await codesByName("name,shop", rows, (it) => notices.push(it));
    expect([codes.Antiques, codes[topic], codes.Contests]).toEqual(["a", undefined, "c"]);
    expect(notices).toEqual([
      expect.stringMatching(/1 of its rows give no code.* line 3.*--taxonomy.*remove/),
    ]);
  });

  test("gives a code to a row in other words, if its close neighbours are right", async () => {
    const codes = await codesByName("name,shop", ["1316,Auctions,a", "1317,Films,f", "1319,Concerts,c"]);
    expect(codes["Movies & Cinemas"]).toBe("f");
  });

  test("is taken at its word if it has no names", async () => {
    expect((await codesByName("shop", ["1281,x"]))["Fireplaces & Stoves"]).toBe("x");
  });
});

describe("right ids", () => {
  test.each(["COFFEES", "Cofee", "Café & Coffee", "Coffee (Ground)", "Coff.", ""])(
    "keep their code under the name %j",
    async (name) => {
      expect(await codesOf(DRINKS, `id,name,shop\n11,Drinks,d\n12,Tea,t\n13,${name},c`)).toEqual([
        "d",
        "t",
        "c",
      ]);
    },
  );

  test("keep their code beside the other taxonomy's names", async () => {
    const text = "id,Shop ID,Category\n11,d,Drinks\n12,h,Hot things\n13,h,Hot things";
    expect(await codesOf(DRINKS, text)).toEqual(["d", "h", "h"]);
  });

  test("keep their code in another language, if some names bear them out", async () => {
    const text = "id,name,shop\n11,Drinks,d\n12,Thé,t\n13,Kaffee,c";
    expect(await codesOf(DRINKS, text)).toEqual(["d", "t", "c"]);
  });
});

test("a mapping of another taxonomy is refused", async () => {
  await expect(codesOf(DRINKS, "id,name,shop\n11,Cars,c\n12,Boats,b")).rejects.toThrow(
    'seems made for another taxonomy: it calls the id 11 "Cars", not "Drinks"',
  );
});

describe("codes", () => {
  test("are left out where the other rows give their name another id", async () => {
    const text = "id,Shop ID,Shop path\n11,5,Food > Drinks\n12,5,Food > Drinks\n13,6,Food > Drinks";
    expect(await codesOf(DRINKS, text)).toEqual(["5", "5", undefined]);
  });

  test("are left out where the starter's topics give their name another IAB id", async () => {
    const text = "id,Ad Product 2.0 ID,Ad Product 2.0 name\n11,1363,Contests\n12,1367,Toolbars";
    expect(await codesOf(DRINKS, text)).toEqual(["1363", undefined, "1363"]);
  });

  test("get the scheme that they have, not the one that the file's name says", async () => {
    const mapping = await readMapping(file("Content 2.0 to Content 2.1.tsv", "New ID\tOld ID\n11\tIAB8-6"));
    expect([mapping.from, mapping.schemes]).toEqual(["iab-content-2.0", ["iab-content-1.0"]]);
  });

  test("are refused if they cannot be of the scheme that is named", async () => {
    await expect(readMapping(file("m.csv", "id,Ad Product 2.0 ID\n11,650"))).rejects.toThrow(
      `gives codes that are not those of ${AD_PRODUCT}`,
    );
  });
});

describe("a taxonomy", () => {
  test("takes no version from the name of another", async () => {
    const { scheme } = await readTaxonomy(file("Content Taxonomy 1.0.csv", "id,name\n1,Apps\n3,Books Apps"));
    expect(scheme).toBe("iab-ad-product-1.1");
  });

  test.each([
    ["t.csv", "1000,Ad Safety Risk\n1002,Alcohol\n1367,Sports Betting"],
    ["Ad Product 2.0.csv", "1001,Alcohol\n1367,Sports Betting"],
  ])("that is renumbered does not pass for IAB's in an evaluation: %s", async (name, rows) => {
    const categories = [{ id: "a", path: ["Bets"], codes: { [AD_PRODUCT]: "1367" } }];
    const docs = ["virtual bets", "social bets"].map((title) => ({ category: "a", title }));
    const model = await opened({ taxonomy: { categories }, docs });
    const taxonomy = scratch(name, `id,name\n${rows}`);
    await expect(model.evaluate([{ category: "1367", title: "virtual" }], { taxonomy })).rejects.toThrow(
      `no codes for unofficial-${AD_PRODUCT}`,
    );
  });
});

describe.skipIf(!hasShared)("IAB's mappings", () => {
  const iab = (name) => shared(`taxonomies/iab/${name}.tsv`);
  const mapped = async (taxonomy, name) => applyMapping(taxonomy, await readMapping(iab(name))).categories;
  const codeOf = (categories, id, scheme) =>
    categories.find((category) => category.id === id).codes?.[scheme];

  test.each([
    ["Ad Product 2.0 to 1.1", "iab-ad-product-1.1", { 1003: "650", 1004: undefined, 1008: "29" }, 480, 290],
    [
      "Ad Product 2.0 to Content 1.0",
      "iab-content-1.0",
      { 1291: "IAB7-44", 1290: "IAB20", 1006: undefined },
      575,
      690,
    ],
  ])("%s gives the codes of the names", async (name, scheme, samples, count, starterCount) => {
    const own = await mapped(await readTaxonomy(iab("Ad Product Taxonomy 2.0")), name);
    for (const [id, code] of Object.entries(samples)) expect(codeOf(own, id, scheme)).toBe(code);
    expect(own.filter(({ codes }) => codes?.[scheme]).length).toBeGreaterThan(count);

    const topics = (await mapped({ categories: readTopics() }, name)).filter(({ codes }) => codes[scheme]);
    expect(topics.filter(({ codes }) => codes[scheme] !== codeOf(own, codes[AD_PRODUCT], scheme))).toEqual(
      [],
    );
    expect(topics.length).toBeGreaterThan(starterCount);
  });

  /** A file's rows, each with the id that IAB's taxonomy gives its path as its code. A respelt row is shifted as the last. */
  async function withTrueIds(name) {
    const { categories } = await readTaxonomy(iab("Ad Product Taxonomy 2.0"));
    const keyOf = ({ path }) => path.map(nameKey).join();
    const ids = new Map(categories.map((category) => [keyOf(category), Number(category.id)]));
    let shift = 0;
    return (await readMapping(iab(name))).rows.map((row) => {
      if (ids.has(keyOf(row))) shift = ids.get(keyOf(row)) - Number(row.id);
      return { ...row, codes: { truth: String(Number(row.id) + shift) } };
    });
  }

  function excerptsOf(rows) {
    const random = new Random(1);
    const draw = (excerpt) => Array.from({ length: 10 }, excerpt);
    const sample = (percent) => draw(() => rows.filter(() => random.below(100) < percent));
    const run = (length) => draw(() => rows.slice(random.below(rows.length - length)).slice(0, length));
    const stale = rows.filter(({ id, codes }) => id !== codes.truth).map((row) => [row]);
    return [...stale, ...[5, 20, 50, 90].flatMap(sample), ...[3, 5, 20, 100].flatMap(run)];
  }

  /** The ids of the rows whose codes reach their own topics, and each topic that gets a code not meant for it. */
  function judge(rows) {
    const mapping = { name: "excerpt", notice() {}, from: AD_PRODUCT, schemes: ["truth"], rows };
    const listed = new Set(rows.map(({ codes }) => codes.truth));
    const [right, wrong] = [new Set(), []];
    try {
      const above = new Map();
      for (const { path, codes } of applyMapping(STARTER, mapping).categories) {
        const [id, ancestors] = [codes[AD_PRODUCT], above.get(path.slice(0, -1).join()) ?? []];
        above.set(path.join(), [...ancestors, id]);
        if (codes.truth === id) right.add(id);
        else if (codes.truth && (listed.has(id) || !ancestors.includes(codes.truth)))
          wrong.push(`${codes.truth} to ${id}`);
      }
    } catch (error) {
      expect(error.message).toMatch("none of the taxonomy");
    }
    return { right, wrong };
  }

  test.each([
    ["Ad Product 2.0 to Content 1.0", 0.55],
    ["Ad Product 2.0 to 1.1", 0.25],
  ])("excerpts of %s give the starter's topics no wrong code", { timeout: 120_000 }, async (name, share) => {
    const excerpts = excerptsOf(await withTrueIds(name));
    const results = excerpts.map(judge);
    expect(results.flatMap(({ wrong }) => wrong)).toEqual([]);
    expect(results.flatMap(({ right }) => [...right]).length).toBeGreaterThan(share * excerpts.flat().length);
  });

  test("a right and whole mapping in IAB's wording gives every topic its code", async () => {
    const { categories } = await readTaxonomy(iab("Ad Product Taxonomy 2.0"));
    const rows = categories.map(({ id, path }) => ({ id, path, codes: { truth: id }, possiblePaths: [] }));
    expect(judge(rows).right.size).toBe(categories.length);
  });

  test("Content 2.0 to Content 2.1 gives codes of Content 1.0, to any version that has its names", async () => {
    const own = await mapped(await readTaxonomy(iab("Content Taxonomy 3.1")), "Content 2.0 to Content 2.1");
    expect(codeOf(own, "461", "iab-content-1.0")).toBe("IAB23-7");
  });

  test("a mapping under another's name is known by its contents", async () => {
    const text = readFileSync(iab("Ad Product 2.0 to Content 1.0"), "utf8").replace(/.*\r?\n/, "");
    const { from, schemes } = await readMapping(file("Content 1.0 to Ad Product 2.0.tsv", text));
    expect([from, schemes]).toEqual([AD_PRODUCT, ["iab-content-1.0"]]);
  });
});
