import { describe, expect, it } from "vitest";
import { range } from "../../lib/arrays.js";
import { corpusOf, corpusSize } from "../../lib/classify/training/corpus.js";
import { heldOutCount, splitCorpus } from "../../lib/classify/training/splits.js";
import { buildModel } from "../../lib/index.js";
import { Random } from "../../lib/random.js";
import { joinFields, textAt } from "../../lib/text/text-batch.js";
import { scratch } from "../helpers.js";

const COLOURS = ["red", "navy blue", "green", "black", "white", "yellow", "pink", "grey"];
const CATEGORIES = 10;
const word = (number) => `q${String(number).replace(/\d/g, (digit) => "bcdfghklmn"[digit])}o`;

/** Products whose words are their own, but for one of their category's. */
const products = (count, length = 0) =>
  range(count).map((product) => ({
    node: product % CATEGORIES,
    title: [product % CATEGORIES, 1000 + product, 5000 + product].map(word).join(" "),
    description: range(length)
      .map((at) => word(10_000 + ((product * 31 + at * at) % 3000)))
      .join(" "),
  }));
const corpus = (ads) =>
  corpusOf(
    ads.map((ad) => [joinFields(ad), [ad.node]]),
    CATEGORIES,
  );
const textsOf = (part) => range(corpusSize(part)).map((at) => textAt(part.texts, at));
const productsIn = (part) => textsOf(part).map((text) => /qc[a-z]{3}o/.exec(text)[0]);

const inTitle = (suffix) => (ad, copy, random) => ({ ...ad, title: `${ad.title} ${suffix(copy, random)}` });
const VARIANTS = {
  colour: inTitle((copy) => COLOURS[copy]),
  size: inTitle((copy) => `size ${["XS", "S", "M", "L", "XL", "XXL", "10 oz", "32 x 34"][copy]}`),
  price: inTitle((_, random) => `$${random.below(500)}.99`),
  city: inTitle((_, random) => `in ${word(500 + random.below(30))}`),
  SKU: inTitle((_, random) => `AB${random.below(1e6)}`),
  "a word of its own": inTitle((_, random) => word(1e6 + random.below(1e6))),
  "a flavour of its category": (ad, copy) => ({
    ...ad,
    title: `${ad.title} ${word(90_000 + 8 * ad.node + copy)}`,
  }),
  URL: (ad, _, random) => ({ ...ad, url: `https://shop.example/${word(1e6 + random.below(1e6))}` }),
  advertiser: (ad, _, random) => ({ ...ad, advertiser: word(1e6 + random.below(1e6)) }),
};

function varied(ads, vary = VARIANTS.colour, seed = 1) {
  const random = new Random(1);
  return new Random(seed).shuffle(ads.flatMap((ad) => range(8).map((copy) => vary(ad, copy, random))));
}

describe.each([0, 60])("with descriptions of %i words", (length) => {
  it.each(Object.keys(VARIANTS))("variants by %s stay on one side, and count once", (kind) => {
    const splits = splitCorpus(corpus(varied(products(120, length), VARIANTS[kind])));
    for (const { training, heldOut } of splits) {
      const trained = new Set(productsIn(training));
      expect(productsIn(heldOut).filter((product) => trained.has(product))).toEqual([]);
    }
    expect(heldOutCount(splits)).toBe(120);
  });
});

it("keeps pairs of variants together, and not short texts that only share their category's word", () => {
  const pairs = products(120).flatMap((ad) => [0, 2].map((copy) => VARIANTS.colour(ad, copy)));
  expect(heldOutCount(splitCorpus(corpus(pairs)))).toBe(120);
  const short = range(30).map((at) => ({
    node: at % CATEGORIES,
    title: `${word(at % CATEGORIES)} ${at} x${at}`,
  }));
  expect(heldOutCount(splitCorpus(corpus(short)))).toBe(30);
});

it("splits alike in any order of rows", () => {
  const heldOutBy = (seed) =>
    splitCorpus(corpus(varied(products(60), VARIANTS.city, seed))).map(({ heldOut }) => textsOf(heldOut));
  expect(heldOutBy(2)).toEqual(heldOutBy(3));
});

it("keeps copies of a text together whatever their labels", () => {
  const ads = products(60).flatMap((ad) => [ad, { ...ad, node: (ad.node + 1) % CATEGORIES }]);
  const splits = splitCorpus(corpus(ads));
  expect(splits.map(({ training, heldOut }) => corpusSize(training) + 2 * corpusSize(heldOut))).toEqual(
    Array(6).fill(120),
  );
});

it.each([
  ["every document's", () => 0],
  ["a shop's", (product) => Math.floor(product / 40)],
  ["a category's", (product) => product % CATEGORIES],
])("does not group by %s boilerplate", (_, ownerOf) => {
  const boilerplate = (owner) => range(200).map((at) => word(20_000 + 200 * owner + at));
  const ads = products(120).map((ad, at) => ({ ...ad, description: boilerplate(ownerOf(at)).join(" ") }));
  expect(heldOutCount(splitCorpus(corpus(ads)))).toBe(120);
});

it("does not chain documents that each overlap the next", () => {
  const ads = range(300).map((at) => ({
    node: 0,
    title: range(10)
      .map((i) => word(at + i))
      .join(" "),
  }));
  expect(heldOutCount(splitCorpus(corpus(ads)))).toBeGreaterThan(50);
});

it("has no split of a few products, however many their variants", () => {
  expect(splitCorpus(corpus(varied(products(5))))).toEqual([]);
});

it("refits in full after holding out a sixth of the products, however many their variants", () => {
  const ads = products(12).flatMap((ad) =>
    range(100).map((copy) => ({ ...ad, title: `${ad.title} ${copy}` })),
  );
  expect(new Set(splitCorpus(corpus(ads)).map(({ isNearlyWhole }) => isNearlyWhole))).toEqual(
    new Set([false]),
  );
});

describe("a build", () => {
  const docsOf = (ads) => ads.map(({ node, title }) => ({ category: `c${node}`, title }));
  const build = (options) => buildModel({ out: scratch("m.model"), threads: 1, maxPhrase: 1, ...options });

  it("reports the hF of unseen products", async () => {
    // Half of the products have their category's word; the rest can only be guessed, one time in ten.
    const ads = products(200).map((ad, at) =>
      at < 100 ? ad : { ...ad, title: ad.title.replace(/\S+/, "") },
    );
    const { heldOut } = await build({ docs: docsOf(varied(ads)), vectors: false });
    expect(heldOut.documents).toBe(200);
    expect(heldOut.hF).toBeGreaterThan(0.45);
    expect(heldOut.hF).toBeLessThan(0.75);
  });

  it("counts products, not variants, in adding the starter corpus and in tuning", async () => {
    const notices = [];
    const taxonomy = {
      categories: range(CATEGORIES).map((node) => ({ path: [node ? `c${node}` : "Hotels"] })),
    };
    const docs = docsOf(varied(products(40).filter(({ node }) => node > 0)));
    const { heldOut } = await build({ docs, taxonomy, onNotice: (notice) => notices.push(notice) });
    expect(notices.join()).toMatch(/the starter corpus added [1-9]/);
    expect(heldOut).toBeUndefined();
  }, 120_000);
});
