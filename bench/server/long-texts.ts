// Whether time is linear in a text's length: odd texts at two sizes, through every job and analyzer.
// Usage: npx tsx bench/server/long-texts.ts [CHARACTERS] [KIND...]

import { Readable } from "node:stream";
import { ANALYZER_NAMES, type BuildOptions, buildModel, type Model, openModel } from "../../dist/index.js";
import { processorTime } from "../support/clock.js";
import { temporary } from "../support/paths.js";

const [characters = "200000", ...chosen] = process.argv.slice(2);
const GROWTH = 10;
/** Shorter times are mostly noise. */
const MIN_SECONDS = 0.1;

const repeated = (part: string, head = "", tail = "") => {
  return (length: number) => head + part.repeat(length / part.length) + tail;
};
const distinct = (word: (i: number) => string, separator: string) => (length: number) =>
  Array.from({ length }, (_, i) => word(i))
    .join(separator)
    .slice(0, length);
const letters = (i: number) => (i + 17_576).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit]);

const TEXTS: Record<string, (length: number) => string> = {
  marks: repeated("\u0301\u0316", "a"),
  "marks-alone": repeated("\u0301\u0316"),
  "marks-astral": repeated("\u{1d185}\u{1d17b}", "я"),
  "marks-and-soft-hyphens": repeated("\u0301\u00ad\u0316\u00ad", "a"),
  "marks-and-signs": repeated("\u0301™\u0316™", "a"),
  "marks-halfwidth": repeated("\u0301\uff9e", "ｶ"),
  "marks-tibetan": repeated("\u0f73", "ཀ"),
  "marks-on-each-letter": repeated("e\u0301\u0316"),
  word: repeated("hotel"),
  "word-of-a": repeated("a", "", "b"),
  "word-of-y": repeated("ay"),
  "word-of-suffixes": repeated("ational"),
  sigma: repeated("Σ"),
  "sigma-and-modifiers": repeated("ʰ", "ΑΣ"),
  "dotted-i": repeated("İ"),
  ligatures: repeated("ﷺ"),
  jamo: repeated("\u1100\u1161\u11a8"),
  han: repeated("東京大学"),
  katakana: repeated("ア"),
  thai: repeated("น้ำดื่ม"),
  khmer: repeated("ភាសាខ្មែរ"),
  emoji: repeated("👩‍👩‍👧"),
  surrogates: repeated("\ud800"),
  digits: repeated("1", "", "x"),
  decimals: repeated("1.1,"),
  dots: repeated("."),
  "dotted-words": repeated("a.bb"),
  "long-ending": repeated("b", "a."),
  commas: repeated("a,"),
  hyphens: repeated("a-"),
  apostrophes: repeated("a'"),
  ampersands: repeated("a&"),
  slashes: repeated("a/", "http://"),
  brackets: repeated("([{"),
  "angle-brackets": repeated("<a ", "x"),
  quotes: repeated('"'),
  spaces: repeated(" ", "a", "b"),
  "leading-spaces": repeated(" ", "", "b"),
  "other-spaces": repeated("\u00a0\u3000\t", "a", "b"),
  lines: repeated("\r\n", "a", "b"),
  "one-word-again": repeated("hotel "),
  "distinct-words": distinct(letters, " "),
  "distinct-words-unspaced": distinct(letters, "·"),
  "distinct-numbers": distinct(String, ","),
  "distinct-han": distinct((i) => String.fromCodePoint(0x4e00 + ((i * i) % 20_011)), ""),
};

const docs = ["beach hotel resort", "craft lager stout", "gaming laptop memory"].flatMap((title, category) =>
  Array.from({ length: 8 }, (_, i) => ({ category: `c${category}`, title: `${title} ${letters(i)}` })),
);
const file = (name: string, text: string) => ({ name, stream: Readable.from([Buffer.from(text)]) });

async function build(options: Partial<BuildOptions>, log = ""): Promise<string> {
  const queries = file("queries.txt", `${"beach hotel\ncraft lager\n".repeat(5)}${log}`);
  const out = temporary("long-texts.model");
  await buildModel({ docs, queries, vectors: false, threads: 1, out, ...options });
  return out;
}

function jobsOf(model: Model, analyzer: BuildOptions["analyzer"]): Record<string, (text: string) => unknown> {
  return {
    classify: (text) => model.classify(text),
    fields: (text) => model.classify({ title: text, description: text, url: text }),
    explain: (text) => model.classify(`hotel ${text}`, { explain: true }),
    suggest: (text) => model.suggest(text),
    under: (text) => model.suggest("hotel", { under: text }),
    related: (text) => model.related(text),
    match: async (text) => (await model.indexAds([`hotel ${text}`])).match(`${text} hotel`),
    block: async (text) => (await model.indexAds(["hotel"])).match("hotel", { block: [text] }),
    file: (text) => model.indexAds(file("ads.txt", text)),
    build: (title) => build({ analyzer, docs: [...docs, { category: "c0", title }] }),
    category: (category) => build({ analyzer, docs: [...docs, { category, title: "hotel" }] }),
    queries: (text) => build({ analyzer }, text),
  };
}

/** A refusal counts as an answer. */
async function secondsOf(job: () => unknown): Promise<number> {
  const start = processorTime();
  try {
    await job();
  } catch (error) {
    if ((error as Error).name !== "AdtopicError") console.log(String(error).slice(0, 200));
  }
  return processorTime() - start;
}

let cases = 0;
let superlinear = 0;
for (const analyzer of ANALYZER_NAMES) {
  const model = openModel(await build({ analyzer }));
  for (const kind of chosen.length > 0 ? chosen : Object.keys(TEXTS)) {
    const [short, long] = [Number(characters) / GROWTH, Number(characters)].map(TEXTS[kind]);
    for (const [name, job] of Object.entries(jobsOf(model, analyzer))) {
      const [before, after] = [await secondsOf(() => job(short)), await secondsOf(() => job(long))];
      cases++;
      if (after < MIN_SECONDS || after < 2 * GROWTH * before) continue;
      superlinear++;
      console.log(`${analyzer}, ${kind}, ${name}: ${before.toFixed(3)} s, then ${after.toFixed(3)} s`);
    }
  }
  model.close();
}
console.log(
  `${superlinear} of ${cases} cases took over ${2 * GROWTH} times as long for ${GROWTH} times the text`,
);
