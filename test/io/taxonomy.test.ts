import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { applyMapping } from "../../lib/io/read/mapping/apply-mapping.js";
import { readMapping } from "../../lib/io/read/mapping/read-mapping.js";
import { readTaxonomy } from "../../lib/io/read/taxonomy.js";
import { hasShared, shared } from "../helpers.js";
import { file, fixture, workbook } from "./helpers.js";

const show = ({ categories }) => categories.map(({ id, path }) => `${id ?? ""}:${path.join("|")}`);
const read = async (name, text) => show(await readTaxonomy(file(name, text)));

test.each([
  ["t.txt", "# Version: 1\n1 - Travel\n2 - Travel > Inns, Hotels\n"],
  ["t.txt", "1   : Travel\n2   : Travel > Inns, Hotels\n"],
  ["t.tsv", "My categories\n1\tTravel\n2\tTravel > Inns, Hotels\n"],
  ["t.csv", '1,Travel,,\n2,Travel,"Inns, Hotels",\n'],
  ["t.md", "| ID | Topic |\n| -- | ----- |\n| 1 | /Travel |\n| 2 | /Travel/Inns, Hotels |\n"],
  ["t.csv", "ID;Path\n1;Travel\n2;Travel>Inns, Hotels"],
  ["t.csv", 'id,parent_id,name\n1,NULL,Travel\n2,1.0,"Inns,\u00a0Hotels"'],
  [
    "t.tsv",
    "Banner\t\t\tv1\nUnique ID\tParent\tName\tTier 1\tTier 2\n1\t1\tTravel\tTravel\t\n2\t2\tInns, Hotels\tTravel\tInns, Hotels",
  ],
  ["t.tsv", "Code\tTier\tName\n1\tTier 1\tTravel\n2\tTier 2\tInns, Hotels"],
  ["t.json", '[{"id":1,"path":["Travel"]},{"id":2,"path":["Travel","Inns, Hotels"]}]'],
  [
    "t.xlsx",
    workbook({
      A: [
        ["id", "parent", "name"],
        [1, "", "Travel"],
        [2, 1, "Inns, Hotels"],
      ],
    }),
  ],
])("reads layout %#, %s", async (name, text) => {
  expect(await read(name, text)).toEqual(["1:Travel", "2:Travel|Inns, Hotels"]);
});

test("reads plain paths, whose names may hold slashes, commas and dashes", async () => {
  const text = "3D - Printing\n3D - Printing > Resin/PLA\nArts, Crafts\n\nArts, Crafts\n";
  for (const name of ["t.txt", "t.csv"])
    expect(await read(name, text)).toEqual([":3D - Printing", ":3D - Printing|Resin/PLA", ":Arts, Crafts"]);
  expect(await read("t.csv", "Travel,\nTravel,Inns")).toEqual([":Travel", ":Travel|Inns"]);
  expect(await read("t.csv", "name,parent\nInns,Travel\nTravel,")).toEqual([":Travel|Inns", ":Travel"]);
});

test("reads a directory's categories", async () => {
  expect(show(await readTaxonomy(fixture("curlie-dump.tar.gz")))).toEqual([
    "11:Recreation|Travel|Lodging|Hotels and Motels",
    "12:Recreation|Travel|Travelogues",
  ]);
});

test.each([
  ["1,2,A\n2,1,B", 'cycle: 1 "A" → 2 "B" → 1 "A"'],
  ["1,1,A", "cycle"],
  ["1,,A\n2,9,B", 'line 3: "B" has the unknown parent "9"'],
  ["1,,A\n1,,B", "the id 1 is already used on line 2"],
  ["1,,A\n2,,A", "has another id"],
  ["", "holds no categories"],
  [Array.from({ length: 5000 }, (_, i) => `${i + 1},${i},n`).join("\n"), "more than 64 levels"],
])("names fault %#", async (rows, message) => {
  await expect(read("t.csv", `id,parent,name\n${rows}`)).rejects.toThrow(message);
});

describe("mappings", () => {
  const taxonomy = {
    categories: [
      { id: "1", path: ["A"] },
      { id: "2", path: ["A", "B"] },
      { id: "3", path: ["C"], codes: { "iab-ad-product-2.0": "1" } },
    ],
  };
  const codesOf = ({ categories }) => categories.map(({ codes }) => codes);

  test("match ids, and pass codes down", async () => {
    const mapping = await readMapping(file("m.csv", "Shop ID,name,id\nx,A,1"));
    expect(codesOf(applyMapping(taxonomy, mapping))).toEqual([
      { shop: "x" },
      { shop: "x" },
      { "iab-ad-product-2.0": "1" },
    ]);
  });

  test("match codes in the source scheme", async () => {
    const mapping = await readMapping(
      file("Ad Product 2.0 to Content 2.1.tsv", "Name\tUnique ID\tUnique ID\tName\nC\t1\t53\ty"),
    );
    expect(codesOf(applyMapping(taxonomy, mapping))).toEqual([
      undefined,
      undefined,
      { "iab-ad-product-2.0": "1", "iab-content-2.1": "53" },
    ]);
    expect(() =>
      applyMapping({ scheme: "shopify", categories: [{ id: "1", path: ["A"] }] }, mapping),
    ).toThrow("the taxonomy is shopify");
  });

  test("must match something", async () => {
    const mapping = await readMapping(file("m.csv", "id,shop\n9,x"));
    expect(() => applyMapping(taxonomy, mapping)).toThrow("maps none");
  });
});

describe.skipIf(!hasShared)("published taxonomies", () => {
  const published = (name) => readTaxonomy(file("renamed", readFileSync(shared(`taxonomies/${name}`))));

  test.each([
    [
      "iab/Ad Product Taxonomy 1.1.tsv",
      "iab-ad-product-1.1",
      864,
      "273:Consumer Packaged Goods|Edible|Frozen|Frozen Meat/Poultry/Seafood",
    ],
    [
      "iab/Ad Product Taxonomy 2.0.tsv",
      "iab-ad-product-2.0",
      583,
      "1038:Business and Industrial|Industrials|Construction and Engineering",
    ],
    [
      "iab/Content Taxonomy 1.0.tsv",
      "iab-content-1.0",
      392,
      "IAB1-2:Arts & Entertainment|Celebrity Fan/Gossip",
    ],
    ["iab/Content Taxonomy 2.2.tsv", "iab-content-2.2", 1196, "8FD8nI:Sensitive Topics|Terrorism"],
    ["iab/Content Taxonomy 3.1.tsv", "iab-content-3.1", 704, "497:Sports|Equine Sports|Horse Racing"],
    ["iab/Ad Product 2.0 to Content 1.0.tsv", "unofficial-iab-ad-product-2.0", 583, "1003:Alcohol|Bars"],
    ["google-product.txt", "google-product", 5595, "3237:Animals & Pet Supplies|Live Animals"],
    [
      "shopify.txt",
      "shopify",
      10_595,
      "gid://shopify/TaxonomyCategory/ap-1:Animals & Pet Supplies|Live Animals",
    ],
  ])("reads %s", async (name, scheme, count, sample) => {
    const taxonomy = await published(name);
    expect([taxonomy.scheme, taxonomy.categories.length]).toEqual([scheme, count]);
    expect(show(taxonomy)).toContain(sample);
    const paths = new Set(taxonomy.categories.map(({ path }) => path.join("|")));
    expect(
      taxonomy.categories.filter(({ path }) => path.length > 1 && !paths.has(path.slice(0, -1).join("|"))),
    ).toEqual([]);
  });

  test("maps Ad Product 2.0 to Content 1.0", async () => {
    const mapping = await readMapping(
      file("renamed.tsv", readFileSync(shared("taxonomies/iab/Ad Product 2.0 to Content 1.0.tsv"))),
    );
    const { categories } = applyMapping(await published("iab/Ad Product Taxonomy 2.0.tsv"), mapping);
    expect(mapping.from).toBe("iab-ad-product-2.0");
    expect(categories.filter(({ codes }) => /^IAB\d/.test(codes?.["iab-content-1.0"]))).toHaveLength(578);
  });
});
