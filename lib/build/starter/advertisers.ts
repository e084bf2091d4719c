import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { AdtopicError } from "../../errors.js";
import { filesIn, type Topic, topicId } from "../../io/read/taxonomy/starter-topics.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { advertiserKey } from "../../text/advertisers.js";
import { PHRASE_MARK } from "./corpus-lines.js";

/** The advertisers of one topic: their names, and the keys of their names and domains. */
export interface Advertisers {
  readonly names: string[];
  readonly keys: string[];
}

/** It files a chain by its premises, not by its ads, so it yields to the other files. */
const LAST_RESORT = "name-suggestion-index.txt";
const ENTRY = /^(.+?)(?: \((\S+)\))?$/;

interface Claim {
  readonly name?: string;
  readonly file: string;
  path: readonly string[];
}

/** Each topic's advertisers. One that is listed under several goes to their common ancestor, or else to the broadest. */
export function readAdvertisers(topics: readonly Topic[]): Advertisers[] {
  const lists = new Map(topics.map(({ id }): [string, Advertisers] => [id, { names: [], keys: [] }]));
  const claims = new Map<string, Claim>();
  const isLast = (file: string): boolean => basename(file) === LAST_RESORT;
  function claim(key: string, next: Claim): void {
    const earlier = claims.get(key);
    if (!earlier) claims.set(key, next);
    else if (isLast(earlier.file) === isLast(next.file)) earlier.path = reconcile(earlier.path, next.path);
  }

  for (const file of filesIn("advertisers").sort((left, right) => +isLast(left) - +isLast(right))) {
    let path: string[] = [];
    for (const [index, line] of readFileSync(file, "utf8").split(/\r?\n/).entries()) {
      if (line === "" || line.startsWith("#")) continue;
      if (line.startsWith("= ")) path = line.slice(2).split(PATH_SEPARATOR);
      if (!lists.has(topicId(path)))
        throw new AdtopicError("BAD_INPUT", `${file}, line ${index + 1}: expected "= Path > Of Topic"`);
      for (const entry of line.startsWith("= ") ? [] : line.split(PHRASE_MARK)) {
        const [, name, domain] = ENTRY.exec(entry) ?? [];
        claim(advertiserKey(name), { name, file, path });
        if (domain) claim(advertiserKey(domain), { file, path });
      }
    }
  }
  for (const [key, { name, path }] of claims) {
    const list = lists.get(topicId(path));
    if (key) list?.keys.push(key);
    if (name) list?.names.push(name);
  }
  return [...lists.values()];
}

function reconcile(left: readonly string[], right: readonly string[]): readonly string[] {
  const end = left.findIndex((name, depth) => name !== right[depth]);
  if (end === 0) return right.length < left.length ? right : left;
  return end < 0 ? left : left.slice(0, end);
}
