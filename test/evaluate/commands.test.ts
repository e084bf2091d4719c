import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { openModel, tuneModel } from "../../lib/index.js";
import { docsOf } from "../corpora.js";
import { built, run, scratch } from "../helpers.js";

// A ">" would split the path.
const HOSTILE = "<script src=x";
const build = () =>
  built({
    analyzer: "plain",
    docs: docsOf({ Hotels: ["beach resort", "city hotel"], [HOSTILE]: ["used car", "car lease"] }),
    queries: scratch("queries.txt", "seaside resort\nsedan car\n"),
    minF: 1,
    minCo: 1,
  });
const model = await build();
// Two of the three are known only through the query log.
const file = scratch("held-out.tsv", `category\ttitle\nHotels\tseaside\n${HOSTILE}\tsedan\nHotels\thotel\n`);

describe("eval", () => {
  it("prints one object, a table of its own, or all the tables", () => {
    const output = (...flags) => run(["eval", file, "-m", model, ...flags]).stdout;
    expect(JSON.parse(output())).toMatchObject({ count: 3, hP: 1, hR: 1 / 3, hF: 0.5, accuracy: 1 / 3 });
    expect(output("--table", "levels", "--format", "csv", "--alpha", "0.5")).toBe(
      "level,actual,predicted,precision,recall,f1\n1,3,3,1,1,1\n",
    );
    expect(output("--format", "table")).toMatch(/^Summary\n.*By level\n.*Precision against coverage\n/s);
  });

  it("writes a report in which users' text stays text", () => {
    const report = scratch("report.html");
    run(["eval", file, "-m", model, "--report", report]);
    const page = readFileSync(report, "utf8");
    expect(page.match(/<svg/g)).toHaveLength(3);
    expect(page).toContain("&lt;script");
    expect(page).not.toMatch(/<script|NaN|undefined/);
  });

  it("gives the same on several threads", () => {
    const row = `Hotels\t${"beach hotel ".repeat(400)}\nHotels\t${"used car ".repeat(400)}\n`;
    const large = scratch("large.tsv", `category\ttitle\n${row.repeat(1500)}`);
    const [one, two] = ["1", "2"].map(
      (threads) => run(["eval", large, "-m", model, "--threads", threads]).stdout,
    );
    expect(JSON.parse(one)).toMatchObject({ count: 3000, hF: 0.5 });
    expect(two).toBe(one);
  });
});

describe("tune", () => {
  it("sweeps the published ranges, and takes the smallest alpha of the best", async () => {
    const { current, best, sweeps } = await tuneModel(file, { model });
    expect([current, best]).toMatchObject([
      { alpha: 0, hF: 0.5 },
      { alpha: 0.1, minWeight: 0.2, topN: 100, hF: 1 },
    ]);
    const ends = Object.entries(sweeps).map(([name, points]) => [
      points[0][name],
      points.at(-1)[name],
      points.length,
    ]);
    expect(ends).toEqual([
      [0, 0.9, 10],
      [10, 110, 11],
      [0, 1, 11],
    ]);
    // At alpha 1 the ad's own words count for nothing, so "hotel" gets no category.
    expect(sweeps.alpha.at(-1).hF).toBe(0.8);
  });

  it("saves to another path, recalibrated, and leaves the model as it was", async () => {
    const save = scratch("tuned.model");
    await tuneModel(file, { model, save });
    const [before, after] = [openModel(model), openModel(save)];
    expect(before.info().alpha).toBe(0);
    expect(after.info()).toMatchObject({
      alpha: 0.1,
      heldOut: { documents: 3, hF: 1, hFWithoutExpansion: 0.5 },
    });
    const confidence = (one) => one.classify("hotel", { alpha: 0.1 }).categories[0].confidence;
    expect(confidence(after)).toBeGreaterThan(confidence(before));
  });

  it("saves to the model itself, and writes a report", async () => {
    const [own, report] = [await build(), scratch("report.html")];
    expect(run(["tune", file, "-m", own, "--in-place", "--report", report, "--save"]).status).toBe(0);
    expect(openModel(own).classify("seaside").categories[0].path).toEqual(["Hotels"]);
    expect(readFileSync(report, "utf8").match(/<svg/g)).toHaveLength(3);
  });

  it.each([
    [["-m", model, "--save", file], /would overwrite/],
    [["-m", model, "--report", model], /would overwrite/],
    [["-m", model, "--save", `${file}.out`, "--report", `${file}.out`], /two outputs/],
    [["--save"], /needs a path/],
  ])("writes over nothing by mistake (%#)", (flags, message) => {
    expect(run(["tune", file, ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
