import type { Entry } from "./entry.js";

/**
 * Published taxonomies, each known by ids with their names. Where versions share those, the file's name or
 * banner picks one; with no such hint, only a `usual` version is assumed.
 */
const PUBLISHED: { family: string; marks: Record<string, string>; versions?: string[]; usual?: string }[] = [
  { family: "iab-ad-product-2.0", marks: { 1000: "Ad Safety Risk", 1002: "Alcohol" } },
  { family: "iab-ad-product", marks: { 1: "Apps", 3: "Books Apps" }, versions: ["1.0", "1.1"], usual: "1.1" },
  { family: "iab-content-1.0", marks: { IAB1: "Arts & Entertainment" } },
  {
    family: "iab-content",
    marks: { 1: "Automotive", 150: "Attractions" },
    versions: ["3.0", "3.1"],
    usual: "3.1",
  },
  { family: "iab-content-2.2", marks: { 150: "Events and Attractions", v9i3On: "Sensitive Topics" } },
  {
    family: "iab-content",
    marks: { 1: "Automotive", 150: "Events and Attractions" },
    versions: ["2.0", "2.1"],
  },
  { family: "google-product", marks: { 1: "Animals & Pet Supplies", 3237: "Live Animals" } },
  { family: "shopify", marks: { "gid://shopify/TaxonomyCategory/ap": "Animals & Pet Supplies" } },
  { family: "topics-api", marks: { 1: "Arts & Entertainment", 57: "Autos & Vehicles" } },
];

/** `hints` are the texts around the categories, best first. */
export function recognizeScheme(entries: readonly Entry[], hints: readonly string[]): string | undefined {
  const names = new Map(entries.map(({ id, path }) => [id, path.at(-1)]));
  const match = PUBLISHED.find(({ marks }) =>
    Object.entries(marks).every(([id, name]) => names.get(id) === name),
  );
  if (!match?.versions) return match?.family;
  const { family, versions, usual } = match;
  const version =
    hints.flatMap((hint) => versions.filter((candidate) => hint.includes(candidate)))[0] ?? usual;
  return version && `${family}-${version}`;
}

/** The IAB taxonomies that a text names, in order: "Ad Product 2.0 to Content 1.0". */
export function schemesNamedIn(text: string): string[] {
  const names = text.matchAll(/(ad[ _-]?product|content|audience)(?:[ _-]taxonomy)?[ _-]*v?(\d\.\d)/gi);
  return [...names].map(
    ([, family, version]) => `iab-${family.toLowerCase().replace(/^ad.?product$/, "ad-product")}-${version}`,
  );
}
