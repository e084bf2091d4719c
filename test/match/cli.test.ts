import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { run, scratch } from "../helpers.js";
import { ADS_CSV, idsOf, TRAVELOGUE, tinyModel } from "./helpers.js";

const ads = scratch("ads.csv", ADS_CSV);
const html = scratch("page.html", TRAVELOGUE);
let model: string;
beforeAll(async () => {
  model = await tinyModel();
});
const match = (args, input?) => run(["match", "--model", model, "--ads", ads, ...args], { input });

test("prints a line for each page, whatever its encoding", () => {
  const text = scratch("page.txt", Buffer.from("\ufeffA laptop review", "utf16le"));
  const lines = match([html, text, "--top", "1"])
    .stdout.trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines.map((line) => [line.page, ...idsOf(line)])).toEqual([
    [html, "resort"],
    [text, "laptop"],
  ]);
});

test("reads a page from standard input, and says why in a table", () => {
  expect(match(["--format", "table"], TRAVELOGUE).stdout).toMatch(
    /resort: Overwater.*Travel > Resorts +both about Travel/,
  );
});

test("blocks by a pasted bcat list, and writes a row for each match", () => {
  const out = scratch("matches.csv");
  match(["--text", "lager", "--cattax", "8", "--block", "1004,1007", "--top", "1", "--out", out]);
  expect(readFileSync(out, "utf8")).toMatch(
    /^page,rank,row,id,score,.*\n,1,4,juice,[\d.]+,Drinks > Juice,Drinks,.*\n$/,
  );
});

test.each([
  [["--text", "beer", "--block", "Bear"], 1, /no category "Bear"/],
  [["missing.html"], 1, /cannot read missing.html/],
  [["https://example.com/"], 2, /fetches nothing/],
  [[html, "--text", "beer"], 2, /not both/],
  [["--ads", "-"], 2, /standard input/],
  [[html, "--out", html], 2, /writes no .html files/],
])("refuses %j", (args, status, message) => {
  expect(match(args)).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
});
