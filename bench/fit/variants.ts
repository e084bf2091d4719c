// Corpora with variants of each document, as product feeds and local campaigns have.
import { range } from "../../dist/arrays.js";
import { type Corpus, corpusOf, corpusSize, labelsOf } from "../../dist/classify/training/corpus.js";
import { Random } from "../../dist/random.js";
import { type Ad, FIELD_SEPARATOR, joinFields, textAt } from "../../dist/text/text-batch.js";

export const COPIES = 8;
const COLOURS = ["red", "navy blue", "green", "black", "white", "yellow", "pink", "heather grey"];
const SIZES = ["XS", "S", "M", "L", "XL", "XXL", "10 oz", "32 x 34"];

type Vary = (ad: Required<Omit<Ad, "advertiser" | "bundle">>, copy: number, random: Random) => Ad;

const madeUpWord = (number: number): string =>
  `q${number.toString(10).replace(/\d/g, (digit) => "aeioubdkmz"[+digit])}`;
const inTitle =
  (suffix: (copy: number, random: Random) => string): Vary =>
  (ad, copy, random) => ({ ...ad, title: `${ad.title} ${suffix(copy, random)}` });
const price = (random: Random): string => `$${5 + random.below(300)}.${random.below(10)}9`;
const sku = (random: Random): string => `SKU-${random.below(1e6)}`;

export const VARIANTS: Record<string, Vary> = {
  colour: inTitle((copy) => COLOURS[copy]),
  size: inTitle((copy) => `size ${SIZES[copy]}`),
  price: inTitle((_, random) => price(random)),
  city: inTitle((_, random) => `in ${madeUpWord(random.below(300))}`),
  sku: inTitle((_, random) => sku(random)),
  ownWord: inTitle((_, random) => madeUpWord(1e6 + random.below(1e6))),
  url: (ad, _, random) => ({ ...ad, url: `https://shop.example/p/${madeUpWord(random.below(1e6))}` }),
  all: (ad, copy, random) => ({
    title: `${COLOURS[copy]} ${ad.title}, ${SIZES[random.below(COPIES)]}`,
    description: `${ad.description} In ${COLOURS[copy]}, for ${price(random)}. ${sku(random)}`,
    url: `https://shop.example/p/${random.below(1e6)}`,
  }),
};

/** Adds one of five shops' 80 words of boilerplate, which makes no two documents variants. */
export const BOILERPLATE: Vary = (ad, _, random) => {
  const shop = random.below(5);
  const words = range(80).map((word) => madeUpWord(1000 + 80 * shop + word));
  return { ...ad, description: `${ad.description} ${words.join(" ")}` };
};

/** `copies` variants of each document, one after another. */
export function withVariants(corpus: Corpus, vary: Vary, copies: number = COPIES): Corpus {
  const random = new Random(copies);
  const documents = range(corpusSize(corpus)).flatMap((document) => {
    const [title, description = "", url = ""] = textAt(corpus.texts, document).split(FIELD_SEPARATOR);
    const nodes = labelsOf(corpus.labels, document);
    return range(copies).map((copy) => {
      const ad = vary({ id: "", title, description, url }, (document + copy) % COPIES, random);
      return [joinFields(ad), nodes] as const;
    });
  });
  return corpusOf(documents, corpus.labels.columnCount);
}
