// Reads each benchmark corpus from the files that its makers publish.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import Papa from "papaparse";

export interface Row {
  readonly path: readonly string[];
  readonly title?: string;
  readonly description?: string;
  readonly url?: string;
}

const linesOf = (file: string): string[] => readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean);

/**
 * Princeton WordNet's `data.noun`: each synset's words and gloss, filed under its first hypernym or instance
 * hypernym. A category is named by its synset's first word, and the root, "entity", is left out.
 */
export function readWordNet(file: string): Row[] {
  const synsets = new Map<string, { words: string[]; gloss: string; parent?: string }>();
  // The licence at the top is indented. A line is: offset, file, type, word count in hex, (word, id)…, pointers.
  for (const line of linesOf(file).filter((line) => !line.startsWith(" "))) {
    const [head, ...gloss] = line.split(" | ");
    const [offset, , , count, ...rest] = head.split(" ");
    const words = rest.splice(0, 2 * Number.parseInt(count, 16)).filter((_, i) => i % 2 === 0);
    const parent = rest.join(" ").match(/ @i? (\d{8}) n /)?.[1];
    synsets.set(offset, {
      words: words.map((word) => word.replaceAll("_", " ")),
      gloss: gloss.join(" | "),
      parent,
    });
  }

  // Siblings with one first word would merge into one category, so all but the first get their offset.
  const parents = new Set([...synsets.values()].map(({ parent }) => parent));
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const [offset, { words, parent }] of synsets) {
    if (!parents.has(offset)) continue;
    const key = `${parent} ${words[0].toLowerCase()}`;
    names.set(offset, taken.has(key) ? `${words[0]} #${offset}` : words[0]);
    taken.add(key);
  }
  const pathOf = (offset = ""): string[] => {
    const parent = synsets.get(offset)?.parent;
    return parent ? [...pathOf(parent), names.get(offset) ?? offset] : [];
  };
  return [...synsets.values()]
    .map(({ words, gloss, parent }) => ({
      path: pathOf(parent),
      title: words.join(", "),
      description: gloss,
    }))
    .filter(({ path }) => path.length > 0);
}

/** `data/codes-2012.json` of codeforamerica/naics-api: each entry of the Census Bureau's index, under its code. */
export function readNaics(file: string): Row[] {
  const codes: Record<string, { title: string; index?: string[] }> = JSON.parse(readFileSync(file, "utf8"));
  const titles = new Map<string, string>();
  for (const [code, { title }] of Object.entries(codes)) {
    // Three sectors have a range of codes, such as 31-33.
    const [from, to = from] = code.split("-").map(Number);
    for (let one = from; one <= to; one++) titles.set(String(one), title);
  }
  return Object.entries(codes).flatMap(([code, { index = [] }]) => {
    const path = [2, 3, 4, 5, 6].slice(0, code.length - 1).map((digits) => {
      const prefix = code.slice(0, digits);
      return titles.get(prefix) ?? prefix;
    });
    return index.map((title) => ({ path, title }));
  });
}

/** One of `Dmoz-Computers.csv`, `Dmoz-Health.csv`, `Dmoz-Science.csv` and `Dmoz-Sports.csv`. Its name is the top level. */
export function readDmoz(file: string): Row[] {
  const top = basename(file, ".csv").replace(/^Dmoz-/, "");
  const options = { header: true, skipEmptyLines: true };
  const { data } = Papa.parse<{ text: string; class: string }>(readFileSync(file, "utf8"), options);
  return data.map((row) => ({ path: [top, row.class], description: row.text }));
}

/** One split of the MWPD 2020 challenge's task 2, as JSON Lines. A label's GS1 code is dropped. */
export function readMwpd(file: string): Row[] {
  return linesOf(file).map((line) => {
    const { Name, Description, URL, lvl1, lvl2, lvl3 }: Record<string, string> = JSON.parse(line);
    const path = [lvl1, lvl2, lvl3].map((label) => label.replace(/^\d+_/, ""));
    return { path, title: Name, description: Description, url: URL };
  });
}
