import { describe, expect, test } from "vitest";
import { parseTopics, readTopics, topicId } from "../../../lib/build/starter/topics.js";
import { readTaxonomy } from "../../../lib/io/read/taxonomy.js";
import { AD_PRODUCT_2 } from "../../../lib/taxonomy/cattax.js";
import { hasShared } from "../../helpers.js";
import { IAB_FILE, tuningRows } from "./helpers.js";

const topics = readTopics();
const lines = topics.flatMap((topic) => topic.lines);
const plain = (text) => text.toLowerCase().replace(/[^a-z\d]+/g, "");

function repeated(items) {
  const seen = new Set();
  return items.filter((item) => seen.has(item) || !seen.add(item));
}

test("a topic file gives ids, codes and lines", () => {
  expect(parseTopics("# Note\r\n\r\n= Kids' Cafés > B&Bs [12]\r\nscones, tea\r\n", "a.txt")).toEqual([
    {
      id: "kids-cafes/b-bs",
      path: ["Kids' Cafés", "B&Bs"],
      codes: { [AD_PRODUCT_2]: "12" },
      lines: ["scones, tea"],
    },
  ]);
  expect(() => parseTopics("= Tea [1]\n= Coffee\n", "a.txt")).toThrow("a.txt, line 2");
  expect(() => parseTopics("green tea\n", "a.txt")).toThrow("a.txt, line 1");
});

describe("the corpus", () => {
  test("has each topic once, after its parent, at most three levels deep", () => {
    const ids = topics.map(({ id }) => id);
    expect(repeated(ids)).toEqual([]);
    const follows = (path, at) => path.length === 1 || ids.slice(0, at).includes(topicId(path.slice(0, -1)));
    expect(topics.filter(({ path }, at) => path.length > 3 || !follows(path, at))).toEqual([]);
  });

  test("has lines for every topic, each a list or an ad of up to three fields", () => {
    expect(topics.filter((topic) => topic.lines.length < 5)).toEqual([]);
    expect(lines.filter((line) => !/^(\| )?[^|\t]+( \| [^|\t]+){0,2}$/.test(line))).toEqual([]);
  });

  test("repeats no line", () => {
    expect(repeated(lines.map(plain))).toEqual([]);
  });

  test.each(["free shipping", "official site", "call now", "learn more", "sign up", "% off"])(
    "spreads the sales talk %j over many branches",
    (talk) => {
      const branches = topics.flatMap(({ path, lines }) =>
        lines.filter((line) => line.toLowerCase().includes(talk)).map(() => path[0]),
      );
      const counts = [...new Set(branches)].map((name) => branches.filter((other) => other === name).length);
      expect(counts.length).toBeGreaterThanOrEqual(10);
      expect(Math.max(...counts) / branches.length).toBeLessThan(0.3);
    },
  );

  test.skipIf(!hasShared)("carries every id of IAB Ad Product 2.0, and no other", async () => {
    const { categories } = await readTaxonomy(IAB_FILE);
    expect(new Set(topics.map(({ codes }) => codes[AD_PRODUCT_2]))).toEqual(
      new Set(categories.map(({ id }) => id)),
    );
  });
});

describe("the tuning ads", () => {
  test("have five columns, the first a topic's path", () => {
    const paths = new Set(topics.map(({ path }) => path.join(" > ")));
    expect(tuningRows().filter((row) => row.length !== 5 || !paths.has(row[0]))).toEqual([]);
  });

  test("share no headline or advertiser with the corpus, which would make them too easy", () => {
    const advertiser = (url = "") => url.replace(/^www\./, "").split(".")[0];
    const known = new Set(
      lines.flatMap((line) => {
        const [title, description, url] = line.split(" | ");
        return (description ? [title, advertiser(url)] : line.split(", ")).map(plain).filter(Boolean);
      }),
    );
    const isKnown = ([, title, , url]) => known.has(plain(title)) || known.has(plain(advertiser(url)));
    expect(tuningRows().filter(isKnown)).toEqual([]);
  });
});
