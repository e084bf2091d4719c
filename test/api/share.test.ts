import { join } from "node:path";
import { expect, test } from "vitest";
import { openModel, WorkerPool } from "../../lib/index.js";
import { docsOf, SHOP } from "../corpora.js";
import { built, pathOf, ROOT, scratch } from "../helpers.js";

const ADS = ["wireless mouse", "beach resort"];

test.each(["native", "ts"])(
  "a program's own thread uses a shared model and inventory, on the %s engine",
  async (engine) => {
    const model = openModel(await built({ docs: SHOP }), { engine });
    const inventory = await model.indexAds(ADS);
    const file = scratch(
      "task.cjs",
      `const { openModel } = require(${JSON.stringify(join(ROOT, "dist/bundle/library/index.cjs"))});
    exports.match = async ({ model, ads, page }) => (await openModel(model).indexAds(ads)).match(page);`,
    );
    const pool = new WorkerPool(file, { threads: 1 });
    const result = await pool.run("match", { model: model.share(), ads: inventory.share(), page: "day spa" });
    await pool.close();
    expect(result.matches[0].row).toBe(2);
    expect(result).toEqual(inventory.match("day spa"));
  },
);

test("another model classifies a shared inventory again", async () => {
  const first = openModel(await built({ docs: SHOP }));
  const shared = (await first.indexAds(ADS)).share();
  first.close();
  const second = openModel(await built({ docs: docsOf({ Coast: ["beach sand"], Desk: ["mouse lamp"] }) }));
  const [{ category }] = (await second.indexAds(shared)).match("sand").matches;
  expect(pathOf({ categories: [category] })).toBe("Coast");
});

test("a shared model that has been closed cannot be opened", async () => {
  const model = openModel(await built({ docs: SHOP }), { engine: "native" });
  const shared = model.share();
  model.close();
  expect(() => openModel(shared)).toThrow(expect.objectContaining({ code: "MODEL_CLOSED" }));
});
