import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { newFolder, ROOT, scratch, succeed } from "../helpers.js";

/** The rows of each split that bench/corpora/make.ts writes. The inputs here are invented, in the public formats. */
function make(name: string, ...files: string[]): string[][] {
  const folder = newFolder();
  succeed(process.execPath, ["--import", "tsx", "bench/corpora/make.ts", name, folder, ...files], {
    cwd: ROOT,
  });
  return ["train", "validation", "test"].map((split) =>
    readFileSync(join(folder, `${split}.tsv`), "utf8")
      .split("\n")
      .slice(1)
      .filter(Boolean),
  );
}

it("files WordNet's synsets under their hypernyms, and keeps namesakes apart", () => {
  const lines = [
    "  1 A licence | with a bar",
    "00000001 03 n 01 entity 0 001 ~ 00000002 n 0000 | the root  ",
    "00000002 03 n 01 bank 0 001 @ 00000001 n 0000 | a lender  ",
    "00000003 03 n 01 bank 1 001 @ 00000001 n 0000 | a shore  ",
    '00000004 03 n 02 savings_bank 0 thrift 0 002 + 00000009 v 0101 @ 00000002 n 0000 | for savers; "join one"  ',
    "00000005 03 n 01 Left_Bank 0 001 @i 00000003 n 0000 | in Paris  ",
  ];
  expect(
    make("wordnet-nouns", scratch("data.noun", lines.join("\n")))
      .flat()
      .sort(),
  ).toEqual([
    "bank\tsavings bank, thrift\tfor savers; 'join one'\t",
    "bank #00000003\tLeft Bank\tin Paris\t",
  ]);
});

it("files NAICS index entries under five levels, in a sector that has a range of codes", () => {
  const codes = {
    "31-33": { title: "A" },
    321: { title: "B" },
    3211: { title: "C" },
    32111: { title: "D" },
    321113: { title: "E", index: ["Sawing planks"] },
  };
  const rows = make("naics-2012", scratch("codes.json", JSON.stringify(codes)));
  expect(rows.flat()).toEqual(["A > B > C > D > E\tSawing planks\t\t"]);
});

it("splits DMOZ sites 80, 5 and 15 in a hundred, and keeps a repeated text in one split", () => {
  const sites = Array.from({ length: 2000 }, (_, i) => `${i}.txt,"Club ${i % 1000}, with news. ",Golf`);
  const splits = make(
    "odp-2level",
    scratch("Dmoz-Sports.csv", ["file_name,text,class", ...sites].join("\n")),
  );
  expect(splits.flat()).toContain("Sports > Golf\t\tClub 7, with news.\t");
  for (const [i, share] of [0.8, 0.05, 0.15].entries()) {
    expect(Math.abs(splits[i].length / 2000 - share)).toBeLessThan(0.03);
    expect(new Set(splits[i]).size).toBe(splits[i].length / 2);
  }
});

it("keeps MWPD's own splits", () => {
  const offer = { Description: "Warm\tand\ndry", URL: "u", lvl1: "10_A", lvl2: "11_B", lvl3: "12_C" };
  const names = ["Coat", "Hat", "Boot"];
  const files = names.map((Name) => scratch("split.json", JSON.stringify({ ...offer, Name })));
  expect(make("mwpd-gs1", ...files)).toEqual(names.map((name) => [`A > B > C\t${name}\tWarm and dry\tu`]));
});
