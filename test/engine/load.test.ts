import { renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { chooseEngine } from "../../lib/engine/choose.js";
import { encode } from "../../lib/storage/container.js";
import { readModelFile } from "../../lib/storage/read.js";
import { scratch } from "../helpers.js";

const fileOf = (length) => Buffer.concat(encode({ cells: new Uint8Array(length).fill(7) }));

describe.each([
  ["ts", false],
  ["native", false],
  ["native", true],
])("the %s engine, in place %s,", (name, inPlace) => {
  const engine = chooseEngine({ engine: name });

  /** Reads a file that `bytes` replace after its header has passed. */
  function readReplacedBy(bytes) {
    const path = scratch("模型 é.model", fileOf(100));
    function load(...args) {
      renameSync(scratch("next.model", bytes), path);
      return engine.load(...args);
    }
    const parse = (buffer) => Buffer.from(new Uint8Array(buffer));
    const { image, contents } = readModelFile(path, { ...engine, load }, inPlace, parse);
    image.close();
    return contents;
  }

  test.each([1, 10_000])("gives the whole of a model of %d cells that has just taken the path", (length) => {
    expect(readReplacedBy(fileOf(length))).toEqual(fileOf(length));
  });

  test("refuses any other file that has", () => {
    const damaged = fileOf(100).fill(8, 200, 201);
    for (const bytes of [
      damaged,
      fileOf(100).subarray(0, 99),
      fileOf(100).subarray(0, 10),
      "title\nhotel\n",
      "",
    ])
      expect(() => readReplacedBy(bytes)).toThrow(expect.objectContaining({ name: "AdtopicError" }));
  });
});
