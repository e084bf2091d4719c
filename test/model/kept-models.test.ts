// Models that earlier releases wrote. scripts/keep-models.js adds those of a new format version.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { METHOD_NAMES } from "../../lib/classify/method.js";
import { openModel } from "../../lib/index.js";
import { FORMAT_VERSION } from "../../lib/model/format.js";
import { answersOf } from "./small-models.js";

const KEPT = join(import.meta.dirname, "../fixtures/models");
const models = readdirSync(KEPT, { recursive: true }).filter((file) => file.endsWith(".model"));

const nearly = (_, value) => (typeof value === "number" ? expect.closeTo(value, 3) : value);

test("each method has a model of the current version", () => {
  for (const method of METHOD_NAMES) expect(models).toContain(join(`v${FORMAT_VERSION}`, `${method}.model`));
});

describe.each(["native", "ts"])("on the %s engine", (engine) => {
  test.each(models)("%s gives the answers it gave", (file) => {
    const expected = JSON.parse(readFileSync(join(KEPT, file.replace(/model$/, "json")), "utf8"), nearly);
    expect(expected.classify[0].categories[0].path).toEqual(["Travel", "Hotels"]);
    expect(answersOf(openModel(join(KEPT, file), { engine }))).toMatchObject(expected);
  });
});
