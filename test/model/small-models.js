// Small models that, between them, have every part that a model can have.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { compileDictionary } from "../../dist/build/languages/compile-dictionary.js";
import { METHOD_NAMES } from "../../dist/classify/method.js";
import { DEFAULT_ENCODER } from "../../dist/encoder/spec.js";
import { buildModel } from "../../dist/index.js";
import { writeModel } from "../../dist/io/write/model-file.js";
import { LoadedModel } from "../../dist/model/loaded-model.js";
import { setWord } from "../../dist/text/fingerprint.js";
import { PairTable } from "../../dist/text/pair-table.js";
import { termCount } from "../../dist/text/vocabulary.js";

const TITLES = {
  "Travel > Hotels": ["beach resort hotel", "hotel rooms downtown", "spa resort suites", "cheap hotel rooms"],
  "Travel > Flights": [
    "cheap flights abroad",
    "airline tickets",
    "last minute flights",
    "airline seats abroad",
  ],
  "Pets > Cats": ["kitten food", "cat litter", "kitten toys and cat food", "jaguar print cat bed"],
  Cars: ["used cars", "jaguar sedan dealer", "sedan tyres", "used jaguar cars"],
};
const SEARCHES = ["beach resort", "resort hotel", "cheap flights", "kitten food", "used sedan", "spa resort"];

export const ADS = [
  "Beach resort with a spa",
  { title: "Airline tickets", description: "Cheap flights abroad", url: "https://example.com/flights" },
  "kittens and their littter",
  "used jaguar",
  "zzzz",
  "",
];

export const FOREIGN_ADS = [
  "Katzenfutter für die Tiere",
  "Last Minute Flüge ans Meer",
  "便宜的機票",
  "och för",
];

const sourceOf = (name, lines) => ({ name, stream: Readable.from([Buffer.from(lines.join("\n"))]) });

/** The options that build a small model by one method. */
export function smallBuild(method, out) {
  return {
    method,
    out,
    vectors: false,
    taxonomy: {
      categories: Object.keys(TITLES).map((path, id) => ({
        id: `c${id}`,
        path: path.split(" > "),
        codes: { shop: `s${id}` },
      })),
    },
    docs: Object.entries(TITLES).flatMap(([category, titles]) =>
      titles.map((title) => ({ category, title })),
    ),
    queries: sourceOf("searches.txt", SEARCHES),
    minF: 1,
    minCo: 1,
  };
}

const WORDS = [...new Set(Object.values(TITLES).flat().join(" ").split(" "))];

/** Over 2,048 categories, past which a matrix has no dense rows and a search is pruned. */
const MANY_CATEGORIES = Array.from({ length: 2100 }, (_, i) => ({
  category: `Group ${i % 9} > Topic ${i}`,
  title: `${WORDS[i % WORDS.length]} ${WORDS[(i * i + (i >> 5)) % WORDS.length]}`,
}));

/** Only the log says what these words go with, so a build that is validated on them turns expansion on. */
const BRANDS = { zorbo: "Travel > Hotels", quilp: "Travel > Flights", mirv: "Pets > Cats", drang: "Cars" };

/** What each model's build changes in `smallBuild`. Functions, as a stream can be read only once. */
const VARIATIONS = {
  ...Object.fromEntries(METHOD_NAMES.map((method) => [method, () => ({ method })])),
  plain: () => ({ method: "centroid", analyzer: "plain" }),
  vectors: () => ({
    vectors: sourceOf(
      "vectors.txt",
      [...WORDS, "motel"].map((word, i) =>
        [word, ...[1, 2, 3, 4].map((d) => Math.sin(i * d + d).toFixed(3))].join(" "),
      ),
    ),
  }),
  wide: () => ({ docs: MANY_CATEGORIES, taxonomy: undefined }),
  "wide-centroid": () => ({ method: "centroid", docs: MANY_CATEGORIES, taxonomy: undefined }),
  products: () => ({
    docs: smallBuild().docs.map((own) => ({
      ...own,
      flags: own.category.startsWith("Pets") ? "animals" : "",
    })),
  }),
  expansion: () => ({
    queries: sourceOf("searches.txt", [
      ...SEARCHES,
      ...Object.entries(BRANDS).map(([brand, category]) => `${brand} ${TITLES[category][0]}`),
    ]),
    validation: Object.entries(BRANDS).flatMap(([title, category]) => Array(5).fill({ category, title })),
  }),
};

export const SMALL_MODELS = Object.keys(VARIATIONS);

/** Version 1 has a mixture of two models, which nothing builds now, and none with a product filter. */
export const nameIn = (version, name) => (version === "v1" && name === "products" ? "mixture" : name);

export const KEPT = join(import.meta.dirname, "../fixtures/models");

/** The paths of those that releases wrote. */
export function keptModels() {
  return readdirSync(KEPT, { recursive: true })
    .filter((file) => file.endsWith(".model"))
    .sort()
    .map((file) => join(KEPT, file));
}

function smallDictionary() {
  const language = (code, letters, functionWords, entries, more) => ({
    code,
    letters: Array.from(letters, (letter) => letter.charCodeAt(0)),
    isRead: entries.length > 0,
    hasCompounds: false,
    functionWords,
    entries,
    ...more,
  });
  const german = [
    ["Katze", "cat"],
    ["Futter", "food"],
    ["Flüge ans Meer", "flights abroad"],
  ];
  return compileDictionary(
    [
      language("de", "äü", ["für", "die"], german, { stemmer: "german", hasCompounds: true }),
      language("zh", "一鿿", [], [["机票", "airline tickets"]]),
      language("sv", "äö", ["och", "för"], []),
    ],
    { functionWords: ["with"], plain: WORDS, others: [] },
  );
}

/** The parts that only the starter corpus makes, put on a small model, as one that is built on it takes megabytes. */
async function addProductParts(path) {
  const model = LoadedModel.open(path, { engine: "ts" });
  const { classifier } = model.contents;
  const { weights } = classifier.vocabulary;
  const advertisers = new PairTable();
  setWord(advertisers, "example", termCount(classifier.vocabulary) + 1);
  const products = { shares: weights.map((_, row) => (row % 4) / 4), boost: 0.2 };
  const vocabulary = {
    ...classifier.vocabulary,
    advertisers: advertisers.slots,
    products,
    dictionary: smallDictionary(),
  };
  const productFilter = { length: 1, entries: -1, share: 2, topLogit: 0.1, intercept: -1, confidence: 1 };
  const { size } = model.taxonomy;
  const head = {
    cells: new Int8Array(384 * size).map((_, at) => at % 7),
    scales: new Float32Array(size).fill(0.01),
  };
  const secondOpinion = {
    encoder: DEFAULT_ENCODER,
    head,
    threshold: 0.5,
    fastWeight: 1,
    encoderWeight: 5,
    confidence: [1, 0, 0],
  };
  await writeModel(path, {
    ...model.contents,
    secondOpinion,
    classifier: { ...classifier, vocabulary, productFilter },
  });
  model.close();
}

/** Builds them all into a folder, and gives their paths. */
export async function buildVariety(folder) {
  const builds = SMALL_MODELS.map((name) => ({
    ...smallBuild("auto", join(folder, `${name}.model`)),
    ...VARIATIONS[name](),
  }));
  for (const options of builds) await buildModel(options);
  await addProductParts(join(folder, "products.model"));
  return builds.map(({ out }) => out);
}

/** Answers that follow from what a file holds. Suggestions are left out: a later release may rank them better. */
export function answersOf(model) {
  return {
    classify: model.classifyBatch(ADS, { top: 2 }),
    expanded: model.classifyBatch(ADS, { alpha: 0.5, exact: true }),
    // Known by the log alone, by its vector alone, and by its parts.
    rare: model.classifyBatch(["zorbo", "motel", "cheapflights"], { top: 3, explain: true }),
    ...(model.info().languages && { foreign: model.classifyBatch(FOREIGN_ADS, { explain: true }) }),
    ...(model.info().flags && { screened: model.screen(ADS) }),
    related: model.related("resort"),
    concept: model.concept(model.concept().children[0].id, { top: 3 }),
  };
}
