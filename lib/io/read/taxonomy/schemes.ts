import type { Entry } from "./entry.js";

/**
 * Published taxonomies, each recognised by a few (id, name) pairs. Where versions share those, the file's name or
 * banner picks one; with no such hint, the `usual` version is assumed, if there is one.
 */
const PUBLISHED: { base: string; idNames: Record<string, string>; versions?: string[]; usual?: string }[] = [
  { base: "iab-ad-product-2.0", idNames: { 1000: "Ad Safety Risk", 1002: "Alcohol" } },
  { base: "iab-ad-product", idNames: { 1: "Apps", 3: "Books Apps" }, versions: ["1.0", "1.1"], usual: "1.1" },
  { base: "iab-content-1.0", idNames: { IAB1: "Arts & Entertainment" } },
  {
    base: "iab-content",
    idNames: { 1: "Automotive", 150: "Attractions" },
    versions: ["3.0", "3.1"],
    usual: "3.1",
  },
  { base: "iab-content-2.2", idNames: { 150: "Events and Attractions", v9i3On: "Sensitive Topics" } },
  {
    base: "iab-content",
    idNames: { 1: "Automotive", 150: "Events and Attractions" },
    versions: ["2.0", "2.1"],
  },
  { base: "google-product", idNames: { 1: "Animals & Pet Supplies", 3237: "Live Animals" } },
  { base: "shopify", idNames: { "gid://shopify/TaxonomyCategory/ap": "Animals & Pet Supplies" } },
  { base: "topics-api", idNames: { 1: "Arts & Entertainment", 57: "Autos & Vehicles" } },
];

/** `hints` are texts that may name the version, best first: the file's first line, then its name. */
export function recognizeScheme(entries: readonly Entry[], hints: readonly string[]): string | undefined {
  const names = new Map(entries.map(({ id, path }) => [id, path.at(-1)]));
  const match = PUBLISHED.find(({ idNames }) =>
    Object.entries(idNames).every(([id, name]) => names.get(id) === name),
  );
  if (!match?.versions) return match?.base;
  const { base, versions, usual } = match;
  const version =
    hints.flatMap((hint) => versions.filter((candidate) => hint.includes(candidate)))[0] ?? usual;
  return version && `${base}-${version}`;
}

/** The IAB taxonomies that a text names, in order: "Ad Product 2.0 to Content 1.0". */
export function schemesNamedIn(text: string): string[] {
  const names = text.matchAll(/(ad[ _-]?product|content|audience)(?:[ _-]taxonomy)?[ _-]*v?(\d\.\d)/gi);
  return [...names].map(
    ([, base, version]) => `iab-${base.toLowerCase().replace(/^ad.?product$/, "ad-product")}-${version}`,
  );
}
