import { deserialize, serialize } from "node:v8";
import { expect, test } from "vitest";
import { openModel } from "../../lib/index.js";
import { inSharedMemory } from "../../lib/server/cluster/messages.js";
import { ADS, tinyModel } from "../match/helpers.js";

const arraysIn = (value) =>
  ArrayBuffer.isView(value)
    ? [value]
    : typeof value === "object"
      ? Object.values(value).flatMap(arraysIn)
      : [];

test("an inventory from another process is the same, and is shared with threads without a copy", async () => {
  const model = openModel(await tinyModel());
  const sent = (await model.indexAds(ADS)).share();
  model.close();
  const received = inSharedMemory(deserialize(serialize(sent)));
  expect(received).toEqual(sent);
  expect(new Set(arraysIn(received).map(({ buffer }) => buffer.constructor))).toEqual(
    new Set([SharedArrayBuffer]),
  );
});
