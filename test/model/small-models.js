// Models of a few kilobytes that have every part a model can have.
import { join } from "node:path";
import { Readable } from "node:stream";
import { METHOD_NAMES } from "../../dist/classify/method.js";
import { buildModel } from "../../dist/index.js";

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

/** Builds one for each method, one with word vectors, and one with enough categories for a wide matrix. */
export async function buildVariety(folder) {
  const words = [...new Set(Object.values(TITLES).flat().join(" ").split(" "))];
  const vectors = words.map((word, i) =>
    [word, ...[1, 2, 3, 4].map((d) => Math.sin(i * d + d).toFixed(3))].join(" "),
  );
  const many = Array.from({ length: 2100 }, (_, i) => ({
    category: `Group ${i % 9} > Topic ${i}`,
    title: `${words[i % words.length]} ${words[(i * i + (i >> 5)) % words.length]}`,
  }));
  const builds = [
    ...METHOD_NAMES.map((method) => smallBuild(method, join(folder, `${method}.model`))),
    { ...smallBuild("auto", join(folder, "vectors.model")), vectors: sourceOf("vectors.txt", vectors) },
    { ...smallBuild("centroid", join(folder, "wide.model")), docs: many, taxonomy: undefined },
  ];
  for (const options of builds) await buildModel(options);
  return builds.map(({ out }) => out);
}

/** Answers that follow from what a file holds. Suggestions are left out: a later release may rank them better. */
export function answersOf(model) {
  return {
    classify: model.classifyBatch(ADS, { top: 2 }),
    expanded: model.classifyBatch(ADS, { alpha: 0.5, exact: true }),
    related: model.related("resort"),
    concept: model.concept("Cars", { top: 3 }),
  };
}
