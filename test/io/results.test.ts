import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { predictionsFor } from "../../lib/classify/predictions.js";
import { ByteWriter } from "../../lib/io/write/byte-writer.js";
import { formatCell } from "../../lib/io/write/escape.js";
import { formatRecords } from "../../lib/io/write/records.js";
import { createResultWriter } from "../../lib/io/write/results.js";
import { packTexts } from "../../lib/text/text-batch.js";

const CATEGORIES = [
  { id: "412", path: ["Travel", "Inns, Hotels"], codes: { "iab-content-1.0": "IAB20" } },
  { id: "7", path: ["=Cafés"] },
];

/** Two ads: the first has both categories, the second none. */
function print(options, extra = {}, explanations?) {
  const predictions = predictionsFor(2, 2);
  predictions.explanations = explanations;
  predictions.found[0] = 2;
  predictions.reasons[1] = 1;
  predictions.nodes.set([0, 1]);
  predictions.scores.set([0.61, -0.12345678]);
  predictions.confidences.set([0.99996, 0.00012]);
  const batch = { texts: packTexts(["beach\x1b hotel", "qzx"]), ids: ["007", undefined], ...extra };
  const writer = createResultWriter({ top: 2, category: (node) => CATEGORIES[node], ...options });
  return writer.head(batch) + Buffer.from(writer.rows({ batch, predictions, firstRow: 1 })) + writer.tail;
}

const RESULTS = [
  {
    row: 1,
    id: "007",
    categories: [
      { ...CATEGORIES[0], score: 0.61, confidence: 1 },
      { ...CATEGORIES[1], score: -0.123457, confidence: 0.0001 },
    ],
  },
  { row: 2, categories: [], reason: "no-known-words" },
];

test("prints JSON Lines and JSON", () => {
  expect(print({ format: "jsonl" })).toBe(RESULTS.map((result) => `${JSON.stringify(result)}\n`).join(""));
  expect(JSON.parse(print({ format: "json" }))).toEqual(RESULTS);
  const empty = createResultWriter({ format: "json", top: 1, category: () => CATEGORIES[0] });
  expect(JSON.parse(empty.head() + empty.tail)).toEqual([]);
});

test("prints CSV with codes and the user's columns", () => {
  const kept = {
    header: ["ID", "title"],
    cells: [
      ["007", "=1+1"],
      ["", "qzx"],
    ],
  };
  expect(print({ format: "csv", codeSchemes: ["iab-content-1.0"] }, kept).split("\n")).toEqual([
    "row,id,category_id,category,score,confidence,reason,category_id_2,category_2,score_2,confidence_2,iab-content-1.0,input_ID,title",
    `1,007,412,"Travel > Inns, Hotels",0.61,1,,7,'=Cafés,-0.123457,0.0001,IAB20,007,'=1+1`,
    "2,,,,,,no-known-words,,,,,,,qzx",
    "",
  ]);
});

test("prints explanations", () => {
  const explanation = { terms: [{ term: "hotel", share: 0.75 }], expanded: [{ term: "spa", share: 0.25 }] };
  expect(JSON.parse(print({ format: "json" }, {}, [explanation]))[0].explanation).toEqual(explanation);
  for (const format of ["tsv", "table"])
    expect(print({ format, explain: true }, {}, [explanation])).toContain("hotel 75%, +spa 25%");
});

test("prints OpenRTB from ids or from codes", () => {
  const first = (options) => JSON.parse(print({ format: "openrtb", ...options }).split("\n")[0]);
  expect(first({ scheme: "iab-ad-product-2.0" })).toEqual({
    row: 1,
    id: "007",
    cat: ["412", "7"],
    cattax: 8,
  });
  expect(first({ codeSchemes: ["iab-content-1.0"] })).toMatchObject({ cat: ["IAB20"], cattax: 1 });
  expect(() => first({ scheme: "shopify" })).toThrow("no IAB ids");
  expect(() => first({ scheme: "iab-content-3.1", codeSchemes: [], cattax: 8 })).toThrow("cattax 9 only");
});

test("a table holds no control characters", () => {
  expect(print({ format: "table" }).split("\n")[1]).toMatch(
    /^ +1 +007: beach +hotel +0\.610 +1\.00 +Travel > Inns, Hotels$/,
  );
});

test.each(["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1"])("guards the formula %j", (text) => {
  expect(formatCell(text, ",")).toMatch(/^"?'/);
});

test.each(["-1.5", "+12%", " --", "007"])("leaves %j alone", (text) => {
  expect(formatCell(text, "\t")).toBe(text);
});

test("any id survives each format", () => {
  const ids = fc.string({ unit: fc.constantFrom(...'a7 é🏖"\\,;\t\n\r\x01') }).map((text) => `x${text}`);
  fc.assert(
    fc.property(ids, (id) => {
      expect(JSON.parse(print({ format: "json" }, { ids: [id] }))[0].id).toBe(id);
      for (const [format, delimiter] of [
        ["csv", ","],
        ["tsv", "\t"],
      ]) {
        expect(Papa.parse(print({ format }, { ids: [id] }), { delimiter, newline: "\n" }).data[1][1]).toBe(
          id,
        );
      }
    }),
    { seed: 3 },
  );
});

test("writes any number to six places, and grows as needed", () => {
  const values = fc.sample(
    fc.oneof(
      fc.double({ min: -1e12, max: 1e12, noNaN: true }),
      fc.integer().map((n) => n / 1e9),
    ),
    { seed: 4, numRuns: 20_000 },
  );
  const out = new ByteWriter();
  for (const value of values) {
    out.decimal(value, 6);
    out.byte(0x2c);
  }
  const found = JSON.parse(`[${Buffer.from(out.take())}0]`);
  expect(values.filter((value, i) => Math.abs(found[i] - value) > 5.1e-7 + Math.abs(value) * 1e-15)).toEqual(
    [],
  );
});

test("formats small lists of records", () => {
  const records = [
    { term: "=spa", score: 1.5, path: ["A", "B"] },
    { term: "lake", score: -2 },
  ];
  expect(formatRecords(records, "csv")).toBe("term,score,path\n'=spa,1.5,A > B\nlake,-2,\n");
  expect(formatRecords(records, "table", ["term", "score"])).toBe(
    "term    score\n=spa   1.5000\nlake  -2.0000\n",
  );
  expect(JSON.parse(formatRecords(records, "json"))).toEqual(records);
});
