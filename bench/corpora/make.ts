// Makes a corpus in the benchmarks' layout, train.tsv, validation.tsv and test.tsv, from its public files.
// Usage: npx tsx bench/corpora/make.ts wordnet-nouns OUT_FOLDER data.noun
//        npx tsx bench/corpora/make.ts naics-2012 OUT_FOLDER codes-2012.json
//        npx tsx bench/corpora/make.ts odp-2level OUT_FOLDER Dmoz-*.csv
//        npx tsx bench/corpora/make.ts mwpd-gs1 OUT_FOLDER TRAIN.json VALIDATION.json TEST.json

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Row, readDmoz, readMwpd, readNaics, readWordNet } from "./sources.js";

const SPLITS = ["train", "validation", "test"];
const MAX_FIELD_LENGTH = 5000;

const CORPORA: Record<string, ((files: string[]) => Row[][]) | undefined> = {
  "wordnet-nouns": (files) => split(files.flatMap(readWordNet)),
  "naics-2012": (files) => split(files.flatMap(readNaics)),
  "odp-2level": (files) => split(files.flatMap(readDmoz)),
  "mwpd-gs1": (files) => files.map(readMwpd),
};

/** 80%, 5% and 15%, by a hash of the text, so that a repeated text is never on both sides. */
function split(rows: readonly Row[]): Row[][] {
  const splits = SPLITS.map((): Row[] => []);
  for (const row of rows) {
    const text = `${clean(row.title)}\t${clean(row.description)}`;
    const percentile = createHash("sha256").update(text).digest().readUInt32BE() % 100;
    splits[percentile < 80 ? 0 : percentile < 85 ? 1 : 2].push(row);
  }
  return splits;
}

/** The tables have no quoting, so a field holds no tab, line break or double quote. */
function clean(field?: string): string {
  return (field ?? "").replace(/\s+/g, " ").replaceAll('"', "'").trim().slice(0, MAX_FIELD_LENGTH);
}

const [name, folder, ...files] = process.argv.slice(2);
const splits = files.length > 0 ? CORPORA[name]?.(files) : undefined;
if (splits?.length !== SPLITS.length) {
  console.error(
    `usage: make.ts ${Object.keys(CORPORA).join("|")} OUT_FOLDER FILE… (three files for mwpd-gs1)`,
  );
  process.exit(2);
}
mkdirSync(folder, { recursive: true });
splits.forEach((rows, i) => {
  const lines = rows.map(({ path, title, description, url }) =>
    [path.join(" > "), title, description, url].map(clean).join("\t"),
  );
  writeFileSync(join(folder, `${SPLITS[i]}.tsv`), `category\ttitle\tdescription\turl\n${lines.join("\n")}\n`);
  console.log(`${SPLITS[i]}: ${rows.length} documents`);
});
