// For any table, results match data rows one to one, or reading stops with the cause.
import fc from "fast-check";
import { expect, test } from "vitest";
import { readAds } from "../../lib/io/read/ads.js";
import { readDocuments } from "../../lib/io/read/documents.js";
import { readQueries } from "../../lib/io/read/queries.js";
import { collect, file, textsOf } from "./helpers.js";

const LIKE_HEADERS = [
  "title",
  "id",
  "Keyword",
  "Clicks",
  "Titel",
  "Ads | Content | Links",
  "id,title",
  "url;text;name",
  "a\tlink\tcost",
];
const LIKE_TOTALS = [
  "Total",
  "total gym",
  "Total: Account",
  "Gesamt: Konto",
  "合計",
  "©2026 Microsoft Corporation.",
];
const WITH_QUOTES = ['"Best pizza', 'TV 55"', '"Best" shoes', 'say "hi"', 'the end"', '"'];
const PLAIN = ["dog food", "red, blue", "one\ntwo", "one\n2,two", "credit report", "May 1, 2026"];
const TITLES = [
  "Keywords",
  "Search terms report",
  "",
  "All time",
  '"May 1, 2026 - May 7, 2026"',
  "Account: Acme",
  "Ad",
  "Spring, by campaign",
];

const tricky = fc.constantFrom(...LIKE_HEADERS, ...LIKE_TOTALS, ...WITH_QUOTES, ...PLAIN);
const tables = fc.record({
  text: fc.constantFrom("Title", "Keyword", "Search term", "Suchbegriff", "見出し"),
  others: fc.shuffledSubarray(["ID", "Campaign", "Clicks", "Notes"]),
  textAt: fc.nat(4),
  rows: fc.array(fc.tuple(tricky, tricky, fc.nat(9)), { minLength: 1, maxLength: 7 }),
  titles: fc.array(fc.constantFrom(...TITLES), { maxLength: 4 }),
  separator: fc.constantFrom(",", ";", "\t", "|"),
  quoting: fc.constantFrom("minimal", "all", "none"),
  size: fc.constantFrom(5, 4096),
});

/** The file, and how many data rows it has. `label` adds a column that every row fills. */
function save({ text, others, textAt, rows, titles, separator, quoting, size }, label?) {
  const header = [...others, ...(label ? [label] : [])].toSpliced(textAt, 0, text);
  const quoted = (cell) => {
    if (quoting === "none") return cell.replaceAll(separator, " ").replaceAll("\n", " ");
    return quoting === "all" || /["\n]/.test(cell) || cell.includes(separator)
      ? `"${cell.replaceAll('"', '""')}"`
      : cell;
  };
  const cells = rows.map(([own, note, clicks], row) => {
    // Figures never add up, and no row is the header again: such rows are rightly left out.
    const values = {
      [text]: own,
      ID: `${row + 1}`,
      Campaign: "Spring",
      Clicks: `${2 ** (12 - row) + clicks}`,
      Notes: note,
      [label]: `${3 ** (9 - row)}`,
    };
    return header.map((name) => values[name]);
  });
  const content = [...titles, ...[header, ...cells].map((row) => row.map(quoted).join(separator))].join("\n");
  return { source: file("t.csv", content, size), header, cells };
}

/** One column can be another valid table: below a title that is a name, with two stray quotes, or with a separator. */
function isAmbiguousColumn({ titles, quoting, rows }) {
  const withSeparator = rows.filter(([text]) => /[,;\t]/.test(text));
  return (
    titles.some((title) => /^(Keywords|Ad)$/.test(title)) || quoting === "none" || withSeparator.length > 1
  );
}

const READERS = {
  ads: (source) => readAds(source),
  documents: (source) => readDocuments(source),
  queries: (source) => readQueries(source),
};
const lettersOf = (text) => text.replace(/[^\p{L}\d]/gu, "");

test.each([["ads"], ["documents", "Category"], ["queries", "Count"]])(
  "%s match data rows one to one",
  async (job, label?) => {
    const outcomes = { read: 0, refused: 0 };
    await fc.assert(
      fc.asyncProperty(tables, async (table) => {
        // A label that only reports use, beside nothing but a figure, is a total.
        const isBare =
          !table.others.some((name) => name !== "Clicks") && (job === "queries" || table.others.length > 0);
        fc.pre(!(isBare && table.rows.some(([text]) => /^(Total|Gesamt):/.test(text))));
        const { source, header, cells } = save(table, label);
        fc.pre(header.length > 1 || !isAmbiguousColumn(table));
        const batches = await collect(READERS[job](source)).catch((error) => error);
        if (batches instanceof Error) {
          expect(batches).toMatchObject({
            name: "AdtopicError",
            message: expect.stringMatching(/line \d|column/),
          });
          outcomes.refused++;
          return;
        }
        const expected = cells.map((row) => lettersOf(row[header.indexOf(table.text)]));
        expect(batches.flatMap(textsOf).map(lettersOf)).toEqual(expected);
        outcomes.read++;
      }),
      { seed: 14, numRuns: 500 },
    );
    // Refusing everything would pass too.
    expect(outcomes.read).toBeGreaterThan(3 * outcomes.refused);
  },
);
