import { expect, test } from "vitest";
import { workspace } from "../helpers.js";
import { CIGARS, judged, SOFA } from "./helpers.js";

const { model, write } = workspace();
const THINGS = ["sofa", "lamp", "rug", "desk", "boots", "coat", "hat", "scarf"];
const CLAIMS = [
  ["in real mink fur", "Fur"],
  ["with fox fur trim, pay later in instalments", "fur; Buy Now_Pay Later"],
  ["and pay later in four instalments", "buy-now-pay-later"],
  ["in many colours", ""],
  ["with free delivery", "none"],
  ["in real oak or cotton", "-"],
];
const DOCS = THINGS.flatMap((thing, at) =>
  CLAIMS.map(([claim, flags]) => ({
    title: `${thing} ${claim}`,
    category: at < 4 ? "Home" : "Clothes",
    flags,
  })),
);
const sheet = (column, docs = DOCS) =>
  write(
    `${column}.csv`,
    `title,category,${column}\n${docs.map((own) => `"${own.title}",${own.category},${own.flags}`).join("\n")}`,
  );

test.each([
  ["the column flags", { docs: sheet("Flags") }],
  [
    "a named column, with a published method",
    { docs: sheet("risks"), flagColumn: "risks", method: "centroid" },
  ],
  ["objects", { docs: DOCS.map((own) => ({ ...own, flags: own.flags.split(";") })) }],
])("a model learns flags from %s", async (_, options) => {
  const own = await model({ vectors: false, ...options });
  expect(own.info().flags).toEqual(["buy-now-pay-later", "fur"]);
  expect(judged("Mink fur hat and scarf", {}, own)).toEqual(["block", "fur"]);
  expect(judged("Oak desk, pay later in instalments", {}, own)).toEqual(["block", "buy-now-pay-later"]);
  expect(judged("Cotton coat in many colours", {}, own)).toEqual(["allow"]);
});

test("a column that cannot be flags is left out with a notice, or is an error if it was named", async () => {
  const docs = sheet(
    "flags",
    DOCS.map((own, at) => ({ ...own, flags: at })),
  );
  const notices = [];
  const own = await model({ docs, vectors: false, onNotice: (notice) => notices.push(notice) });
  expect(own.info().flags).toBeUndefined();
  expect(notices).toContainEqual(expect.stringMatching(/learning no flags/));
  await expect(model({ docs, flagColumn: "flags" })).rejects.toThrow(/cannot learn the flags/);
});

test("a model of other categories has the starter's flags and their IAB ids, beside its own", async () => {
  const taxonomy = { categories: [{ path: ["Home"] }, { path: ["Clothes"] }, { path: ["Hobbies"] }] };
  const own = await model({ taxonomy, docs: DOCS });
  expect(judged(CIGARS, {}, own)).toEqual(["block", "tobacco"]);
  expect(judged(CIGARS, { bcat: ["IAB9-9"] }, own)).toEqual(["block", "IAB9-9"]);
  expect(judged("Mink fur coat", {}, own)).toEqual(["block", "fur"]);
  expect(judged(SOFA, {}, own)).toEqual(["allow"]);
  expect(() => own.screen(SOFA, { bcat: ["IAB9"] })).toThrow(/cannot block/);
});
