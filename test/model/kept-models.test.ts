// Models that earlier releases wrote. scripts/keep-models.js adds those of a new format version.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { openModel } from "../../lib/index.js";
import { LoadedModel } from "../../lib/model/loaded-model.js";
import { FORMAT_VERSION } from "../../lib/storage/container.js";
import { answersOf, KEPT, keptModels, nameIn, SMALL_MODELS } from "./small-models.js";

const models = keptModels().map((path) => relative(KEPT, path));

const nearly = (_, value) => (typeof value === "number" ? expect.closeTo(value, 3) : value);

const versions = Array.from({ length: FORMAT_VERSION }, (_, older) => `v${older + 1}`);

describe.each(versions)("the models of %s", (version) => {
  const classifierOf = (name) => LoadedModel.open(join(KEPT, version, `${name}.model`)).contents.classifier;

  test("are all kept", () => {
    for (const name of SMALL_MODELS)
      expect(models).toContain(join(version, `${nameIn(version, name)}.model`));
  });

  test("have the parts that they are kept for", () => {
    expect(classifierOf("vectors").weights.index.reranking.dimensions).toBeGreaterThan(0);
    expect(classifierOf("wide").weights.index.matrix.columnCount).toBeGreaterThan(2048);
    expect(classifierOf("wide-centroid").weights.index.transposed).toBeDefined();
    if (version === "v1") {
      const { nodes } = classifierOf("mixture").weights;
      expect(new Set(nodes).size).toBeLessThan(nodes.length);
    } else expect(classifierOf("products").vocabulary.advertisers).toBeDefined();
    expect(classifierOf("expansion").expansion.alpha).toBeGreaterThan(0);
    expect(classifierOf("expansion").weights.expansionRows).toBeDefined();
  });
});

describe.each(["native", "ts"])("on the %s engine", (engine) => {
  test.each(models)("%s gives the answers it gave", (file) => {
    const expected = JSON.parse(readFileSync(join(KEPT, file.replace(/model$/, "json")), "utf8"), nearly);
    expect(expected.classify[0].categories).not.toEqual([]);
    expect(answersOf(openModel(join(KEPT, file), { engine }))).toMatchObject(expected);
  });
});
