// Makes starter/advertisers/name-suggestion-index.txt from OpenStreetMap's index of chains:
//
//   npm pack name-suggestion-index@9.0.20261121
//   tar xzf name-suggestion-index-9.0.20261121.tgz
//   npx tsx scripts/assets/chains.ts package

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendTo } from "../../lib/arrays.js";
import { PATH_SEPARATOR } from "../../lib/taxonomy/category.js";

const TABLE = new URL("chain-topics.txt", import.meta.url);
const OUT = new URL("../../starter/advertisers/name-suggestion-index.txt", import.meta.url);
const NAMES_PER_LINE = 10;

/** The world ("001"), and English-speaking countries or their regions, as in `us-tx.geojson`. */
const ENGLISH_MARKET = /^(?:001|us|gb|uk|ca|au|nz|ie|za|in|sg)(?:$|-)/i;
/** Latin script, with none of the marks of the output's format. */
const LATIN_NAME = /^(?![#=])(?=.*\p{L})(?:(?![|[\]()])[\p{sc=Latin}\p{sc=Common}\p{M}])+$/u;
/**
 * A site's front page, in any language. A page further down, or a subdomain, is most often on a shared host or a
 * parent's site. It captures the domain and its main label.
 */
const FRONT_PAGE =
  /^https?:\/\/(?:(?:www\d?|[a-z]{2})\.)??((?!(?:www|com?|org|net)\.)([a-z\d-]+)\.(?:(?:com?|org|net|or|ne|ac|edu|gov)\.[a-z]{2}|[a-z]{2,}))(?:\/[a-z]{2}(?:[-_][a-z]{2})?){0,2}(?:\/(?:(?:index|home|default)(?:\.\w+)?\/?)?)?$/;
const SHARED_HOSTS = new Set([
  "facebook",
  "instagram",
  "twitter",
  "linkedin",
  "google",
  "youtube",
  "archive",
]);

interface Item {
  readonly locationSet: { readonly include?: readonly unknown[] };
  readonly tags: Readonly<Record<string, string | undefined>>;
}

interface Rule {
  /** Keys with their values. The first pair names a list of the index. */
  readonly tags: readonly string[][];
  readonly topic: string;
  /** 0 for a main line of business, and more for a sideline. */
  readonly rank: number;
}

/** One line of business of one brand. */
interface Listing {
  readonly name: string;
  /** Its Wikidata id, which tells namesakes apart. */
  readonly brand: string;
  readonly rule: Rule;
  readonly isInEnglishMarket: boolean;
  readonly websites: readonly string[];
}

interface Chain {
  readonly name: string;
  /** Empty if its listings have nothing in common. */
  readonly topic: string;
  readonly sites: readonly { readonly domain: string; readonly label: string }[];
}

/** The most specific come first. */
function readRules(): Rule[] {
  const rules: Rule[] = [];
  let topic = "";
  for (const line of readFileSync(TABLE, "utf8").split("\n")) {
    if (line.startsWith("= ")) topic = line.slice(2);
    else if (line !== "" && !line.startsWith("#")) {
      for (const word of line.split(" ")) {
        const rank = word.lastIndexOf("?") + 1;
        const pairs = word.slice(rank).split("+");
        rules.push({ tags: pairs.map((pair) => pair.split("=")), topic, rank });
      }
    }
  }
  return rules.sort((a, b) => b.tags.length - a.tags.length);
}

function readJson<T>(folder: string, file: string): T {
  return JSON.parse(readFileSync(join(folder, file), "utf8"));
}

function* readListings(folder: string, rules: readonly Rule[]): Generator<Listing> {
  const { nsi } = readJson<{ nsi: Record<string, { items: Item[] }> }>(folder, "dist/json/nsi.json");
  const { wikidata } = readJson<{ wikidata: Record<string, { officialWebsites?: string[] } | undefined> }>(
    folder,
    "dist/wikidata/wikidata.json",
  );
  for (const [list, { items }] of Object.entries(nsi)) {
    const own = rules.filter(({ tags }) => list === `brands/${tags[0].join("/")}`);
    for (const { tags, locationSet } of items) {
      const rule = own.find((rule) => rule.tags.every(([key, value]) => hasTag(tags, key, value)));
      const name = [tags.brand, tags["brand:en"]].map(plainName).find((name) => LATIN_NAME.test(name));
      if (!rule || !name) continue;
      const brand = tags["brand:wikidata"] ?? name;
      const websites = wikidata[brand]?.officialWebsites ?? [];
      const isInEnglishMarket = (locationSet.include ?? []).some((place) => ENGLISH_MARKET.test(`${place}`));
      if (isInEnglishMarket || websites.length > 0) yield { name, brand, rule, isInEnglishMarket, websites };
    }
  }
}

/** The first of several cuisines is the main one, but `clothes=men;women` is neither's. */
function hasTag(tags: Item["tags"], key: string, value: string): boolean {
  return (key === "cuisine" ? tags[key]?.split(";")[0] : tags[key]) === value;
}

function plainName(name = ""): string {
  return name
    .replace(/ \(.*\)|;.*|[[\]®™]/g, "")
    .replace(/[\s,]+/g, " ")
    .trim();
}

/** Its letters and digits run together, as in a domain. */
function keyOf(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Ads are in English, so a brand of an English-speaking market wins over its namesakes elsewhere. */
function chainOf(namesakes: readonly Listing[]): Chain {
  const near = namesakes.filter(({ brand }) =>
    namesakes.some((other) => other.brand === brand && other.isInEnglishMarket),
  );
  const listings = near.length > 0 ? near : namesakes;
  const main = listings.filter(
    ({ brand, rule }) => !listings.some((other) => other.brand === brand && other.rule.rank < rule.rank),
  );
  const sites = main.flatMap(({ websites }) =>
    websites.flatMap((website) => {
      const [, domain, label] = FRONT_PAGE.exec(website.toLowerCase()) ?? [];
      return domain && !SHARED_HOSTS.has(label) ? { domain, label: keyOf(label) } : [];
    }),
  );
  return { name: main[0].name, topic: commonAncestor(main.map(({ rule }) => rule.topic)), sites };
}

function commonAncestor(topics: readonly string[]): string {
  const [first, ...rest] = topics.map((topic) => topic.split(PATH_SEPARATOR));
  const depth = first.findIndex((name, level) => rest.some((path) => path[level] !== name));
  return first.slice(0, depth < 0 ? undefined : depth).join(PATH_SEPARATOR);
}

/** Each topic's names, with a domain where the name does not spell it and no other topic has a claim to it. */
function entriesByTopic(chains: readonly Chain[]): Map<string, string[]> {
  const claims = new Map<string, string[]>();
  for (const { name, topic, sites } of chains)
    for (const label of [keyOf(name), ...sites.map(({ label }) => label)]) appendTo(claims, label, topic);
  const entries = new Map<string, string[]>();
  for (const { name, topic, sites } of chains) {
    if (topic === "") continue;
    const isSpelt = sites.some(({ label }) => label === keyOf(name));
    const site = sites.find(({ label }) => claims.get(label)?.every((other) => other === topic));
    appendTo(entries, topic, site && !isSpelt ? `${name} (${site.domain})` : name);
  }
  return entries;
}

function section(topic: string, entries: readonly string[]): string {
  const lines = [`= ${topic}`];
  for (let from = 0; from < entries.length; from += NAMES_PER_LINE)
    lines.push(entries.slice(from, from + NAMES_PER_LINE).join(", "));
  return lines.join("\n");
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("name the folder of an unpacked name-suggestion-index");
const byKey = new Map<string, Listing[]>();
for (const listing of readListings(folder, readRules())) appendTo(byKey, keyOf(listing.name), listing);
const entries = entriesByTopic([...byKey.keys()].sort().map((key) => chainOf(byKey.get(key) ?? [])));
const { version } = readJson<{ version: string }>(folder, "package.json");
const credit = `# Made by scripts/assets/chains.ts from name-suggestion-index ${version}, © its contributors, BSD-3-Clause: see NOTICE.md.`;
const sections = [...entries.keys()].sort().map((topic) => section(topic, entries.get(topic) ?? []));
writeFileSync(OUT, `${[credit, ...sections].join("\n\n")}\n`);
