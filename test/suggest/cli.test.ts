import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { AdsEditorSheet } from "../../lib/io/write/ads-editor.js";
import { ndcg, retrieval } from "../../lib/suggest/judge/metrics.js";
import { SHOP } from "../corpora.js";
import { built, run, scratch, WORKED } from "../helpers.js";
import { namesOf } from "./helpers.js";

const shop = ["--model", await built({ docs: SHOP })];
const worked = ["--model", await built({ docs: join(WORKED, "docs.tsv"), analyzer: "plain", maxPhrase: 1 })];
const rowsOf = ({ stdout }) => Papa.parse(stdout, { header: true, skipEmptyLines: true }).data;

describe("suggest", () => {
  it("prints one object for a keyword", () => {
    const suggestion = JSON.parse(run(["suggest", "mouse", "trap", ...shop]).stdout);
    expect([suggestion.keyword, ...namesOf(suggestion)]).toEqual(["mouse trap", "Pests"]);
  });

  it("prints a result for each row of a file, and says why one is empty", () => {
    const { stdout, stderr, status } = run(["suggest", "--keywords", "-", ...shop], {
      input: "mouse\nqzxv\n\nbeach resort\n",
    });
    expect(JSON.parse(stdout).map(({ senses, reason }) => reason ?? senses.length)).toEqual([
      3,
      "no-known-words",
      "empty",
      1,
    ]);
    expect([status, stderr]).toEqual([
      0,
      'adtopic: nothing to suggest for "qzxv": the model knows none of its words\n',
    ]);
  });

  it("writes an ad group for each sense, with negatives", () => {
    const rows = rowsOf(run(["suggest", "mouse", "--format", "csv", "--campaign", "=Spring, sale", ...shop]));
    expect(new Set(rows.map((row) => row["Ad Group"])).size).toBe(3);
    const group = { Campaign: "'=Spring, sale", "Ad Group": "mouse: Home > Pests" };
    expect(rows).toContainEqual({ ...group, Keyword: "mouse trap", "Criterion Type": "Phrase" });
    expect(rows).toContainEqual({ ...group, Keyword: "gaming mouse", "Criterion Type": "Negative Phrase" });
  });

  it("keeps the other senses as negatives for a chosen one", () => {
    const rows = rowsOf(
      run(["suggest", "mouse", "--format", "csv", "--sense", "3", "--match-type", "exact", ...shop]),
    );
    expect([...new Set(rows.map((row) => `${row["Ad Group"]}, ${row["Criterion Type"]}`))]).toEqual([
      "mouse: Home > Toys, Exact",
      "mouse: Home > Toys, Negative Phrase",
    ]);
  });

  it("tells bad usage from bad input", () => {
    expect(run(["suggest", ...shop]).status).toBe(2);
    expect(run(["suggest", "mouse", "--under", "Pets", ...shop])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining('"Home > Pests"'),
    });
  });
});

it("concept prints content and children", () => {
  const rows = rowsOf(run(["concept", "Travel", "--top", "1", "--format", "csv", ...shop]));
  expect(rows.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "concept Travel",
    "phrase beach resort",
    "child Travel > Hotels",
  ]);
});

it("the sheet keeps to the limits of Google Ads, and never merges two groups", () => {
  const sheet = new AdsEditorSheet("c", "broad");
  const fitting = ["a".repeat(80), "a b c d e f g h i j"];
  const group = {
    seed: "s",
    path: [],
    keywords: [...fitting, "a".repeat(81), "a b c d e f g h i j k", "10,000 btu"],
    negatives: [],
  };
  expect(sheet.rows(group).map(({ Keyword }) => Keyword)).toEqual([...fitting, "10000 btu"]);
  expect(sheet.rows(group)[0]["Ad Group"]).toBe("s (2)");
});

describe("judging", () => {
  it("has the textbook metrics", () => {
    expect(ndcg([1, 3], [3, 1, 0], 10)).toBeCloseTo((1 + 7 / Math.log2(3)) / (7 + 1 / Math.log2(3)));
    expect(retrieval([3, 1, 2, 0], [3, 2, 2, 2, 1])).toEqual({
      precision: 0.5,
      recall: 0.5,
      curve: [1, 1, 1, 2 / 3, 2 / 3, 2 / 3, 0, 0, 0, 0, 0],
    });
  });

  it("scores each kind of judgment", () => {
    const rows = [
      "kind,subject,item,grade,meaning",
      "suggestion,java,Coffee,3,",
      "suggestion,java,compiler,2,",
      "suggestion,java,tutorials,3,",
      "suggestion,java,and,0,",
      "sense,java,Computers > Programming,3,language",
      "sense,java,Food,3,drink",
      "sense,java,Travel,0,",
      "sense,java,,3,chicken",
      "match,java,Computers > Programming,3,",
      "content,Travel > Islands,tours,3,",
    ];
    const result = JSON.parse(
      run(["eval-suggest", scratch("j.csv", rows.join("\n")), "--top", "3", ...worked]).stdout,
    );
    // df suggests and, compiler, debugger, in the senses Computers, Food and Travel.
    expect(result.suggestions[1]).toMatchObject({
      method: "df",
      precision: 1 / 3,
      recall: 1 / 3,
      f1: 1 / 3,
      unjudged: 1,
    });
    expect(result.senses[1]).toEqual({
      method: "df",
      found: 3,
      hit: 1,
      relevant: 1,
      redundant: 1,
      missing: 1,
    });
    expect(result.matches.map((row) => row.ndcg)).toEqual(
      [1 / Math.log2(3), 1 / Math.log2(3), 1].map((value) => expect.closeTo(value)),
    );
    // By DF the content starts beach, island, java. By DF-ICF it starts island, tours.
    expect(result.contents).toEqual([
      { method: "df", ndcg: 0 },
      { method: "df-icf", ndcg: expect.closeTo(1 / Math.log2(3)) },
    ]);
  });

  it("pools all that it will score", () => {
    const rows = rowsOf(run(["pool", "-", ...shop], { input: "mouse\nbeach resort\n" }));
    const sheet = scratch("j.csv", Papa.unparse(rows.map((row) => ({ ...row, grade: 3 }))));
    const { suggestions, matches, contents } = JSON.parse(run(["eval-suggest", sheet, ...shop]).stdout);
    expect(suggestions.map(({ precision, unjudged }) => [precision, unjudged])).toEqual(
      Array(5).fill([1, 0]),
    );
    expect(matches.map((row) => row.ndcg)).toEqual([1, 1, 1]);
    expect(contents.map((row) => row.ndcg)).toEqual([1, 1]);
  });

  it("names the line of a bad grade", () => {
    const { status, stderr } = run([
      "eval-suggest",
      scratch("j.csv", "keyword,suggestion,grade\njava,coffee,5\n"),
      ...worked,
    ]);
    expect([status, stderr]).toEqual([1, expect.stringContaining('line 2: the grade "5"')]);
  });
});
