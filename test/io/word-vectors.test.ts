import { expect, test } from "vitest";
import { readWordVectors } from "../../lib/io/read/word-vectors.js";
import { collect, file, workbook } from "./helpers.js";

const read = async (text) =>
  (await collect(readWordVectors(file("v.vec", text)))).map(({ word, vector }) => [word, ...vector]);

test.each(["", "3 2\n"])("reads vectors after the header %j", async (header) => {
  expect(await read(`${header}café 0.5 -1 \r\n. . . 2 2.5e-1\n" 1 0`)).toEqual([
    ["café", 0.5, -1],
    [". . .", 2, 0.25],
    ['"', 1, 0],
  ]);
});

test.each(["b 1", "b 1 x", "b 0.5 0.5 0.5"])("reports the line %j", async (line) => {
  await expect(read(`a 1 2\n${line}`)).rejects.toThrow("line 2: expected a word and 2 numbers");
});

test("refuses a workbook", async () => {
  await expect(read(workbook({ A: [["a", 1, 2]] }))).rejects.toThrow("is not a text file");
});
