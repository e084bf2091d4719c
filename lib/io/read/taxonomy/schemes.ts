type Entries = readonly { readonly id?: string; readonly path: readonly string[] }[];

/** A published taxonomy, or several versions of one that their contents do not tell apart. */
interface Published {
  readonly base: string;
  /** A few (id, name) pairs, which a file must all have to be recognised. */
  readonly idNames: Record<string, string>;
  /** Pairs from across the range of ids, which a file may lack but must not number differently. */
  readonly spotChecks?: Record<string, string>;
  /** What its ids look like. */
  readonly ids?: RegExp;
  /** The file's name or banner picks one; with no such hint, the `usual` version is assumed, if there is one. */
  readonly versions?: string[];
  readonly usual?: string;
}

const CONTENT_IDS = /^(\d{1,4}|[a-z\d]{6})$/i;
/** The only one whose ids are enough to recognise it in a mapping. */
const CONTENT_1: Published = {
  base: "iab-content-1.0",
  idNames: { IAB1: "Arts & Entertainment" },
  ids: /^IAB\d+(-\d+)?$/i,
};

const PUBLISHED: Published[] = [
  {
    base: "iab-ad-product-2.0",
    idNames: { 1000: "Ad Safety Risk", 1002: "Alcohol" },
    spotChecks: {
      1100: "Cameras and Photo",
      1263: "Durable Goods",
      1366: "Sports Betting",
      1551: "Vehicles",
    },
    ids: /^1\d{3}$/,
  },
  {
    base: "iab-ad-product",
    idNames: { 1: "Apps", 3: "Books Apps" },
    ids: /^\d{1,3}$/,
    versions: ["1.0", "1.1"],
    usual: "1.1",
  },
  CONTENT_1,
  {
    base: "iab-content",
    idNames: { 1: "Automotive", 150: "Attractions" },
    ids: CONTENT_IDS,
    versions: ["3.0", "3.1"],
    usual: "3.1",
  },
  {
    base: "iab-content-2.2",
    idNames: { 150: "Events and Attractions", v9i3On: "Sensitive Topics" },
    ids: CONTENT_IDS,
  },
  {
    base: "iab-content",
    idNames: { 1: "Automotive", 150: "Events and Attractions" },
    ids: CONTENT_IDS,
    versions: ["2.0", "2.1"],
  },
  { base: "google-product", idNames: { 1: "Animals & Pet Supplies", 3237: "Live Animals" } },
  { base: "shopify", idNames: { "gid://shopify/TaxonomyCategory/ap": "Animals & Pet Supplies" } },
  { base: "topics-api", idNames: { 1: "Arts & Entertainment", 57: "Autos & Vehicles" } },
];

/**
 * The scheme of a taxonomy. `hints` are texts that may name it, best first: the file's first line, then its name. A
 * copy that numbers some categories differently gets `unofficial-` in front, so its ids never pass for the real ones.
 */
export function recognizeScheme(entries: Entries, hints: readonly string[]): string | undefined {
  const match = PUBLISHED.find((published) => isRecognised(published, entries));
  const [named] = hints.flatMap(schemesNamedIn);
  const likely = match ?? publishedAs(named);
  const scheme = match ? versionOf(match, hints) : named;
  if (scheme && likely && hasIdsLike(likely, entries) && countPairs(likely, entries).renumbered > 0)
    return `unofficial-${scheme}`;
  return match && scheme;
}

/** The scheme that one side of a mapping is said to have, unless its ids and names show another, or at least not that. */
export function checkScheme(claimed: string, entries: Entries): string | undefined {
  const published = publishedAs(claimed);
  if (!published) return claimed;
  const { kept, renamed } = countPairs(published, entries);
  const fits = hasIdsLike(published, entries);
  if (fits && renamed === 0) return claimed;
  const other = hasIdsLike(CONTENT_1, entries)
    ? CONTENT_1
    : PUBLISHED.find((candidate) => isRecognised(candidate, entries));
  if (other && other !== published && (!fits || kept <= renamed)) return versionOf(other, []);
  return fits ? claimed : undefined;
}

/** Whether one side of a mapping has more of a published scheme's pairs under other ids than under their own. */
export function isRenumbered(scheme: string, entries: Entries): boolean {
  const published = publishedAs(scheme);
  if (!published) return false;
  const { kept, renumbered } = countPairs(published, entries);
  return renumbered > kept;
}

function publishedAs(scheme: string | undefined): Published | undefined {
  return PUBLISHED.find(({ base, versions }) =>
    (versions?.map((version) => `${base}-${version}`) ?? [base]).some((name) => name === scheme),
  );
}

function isRecognised({ idNames }: Published, entries: Entries): boolean {
  return countPairs({ idNames }, entries).kept === Object.keys(idNames).length;
}

function hasIdsLike({ ids }: Published, entries: Entries): boolean {
  return !ids || 2 * entries.filter(({ id = "" }) => ids.test(id)).length > entries.length;
}

/** How many pairs the entries keep; and of the rest, how many have their id renamed, and their name renumbered. */
function countPairs({ idNames, spotChecks }: Omit<Published, "base">, entries: Entries) {
  const pairs = Object.entries({ ...idNames, ...spotChecks });
  const lost = pairs.filter(
    ([own, name]) => !entries.some(({ id, path }) => id === own && path.at(-1) === name),
  );
  return {
    kept: pairs.length - lost.length,
    renamed: lost.filter(([own]) => entries.some(({ id, path }) => id === own && path.length > 0)).length,
    renumbered: lost.filter(([, name]) => entries.some(({ id, path }) => id && path.at(-1) === name)).length,
  };
}

/** A hint that names only other taxonomies says nothing of this one's version. */
function versionOf({ base, versions, usual }: Published, hints: readonly string[]): string | undefined {
  if (!versions) return base;
  const hinted = hints.flatMap((hint) => {
    const named = schemesNamedIn(hint);
    if (named.length > 0) return named.map((scheme) => scheme.replace(`${base}-`, ""));
    return hint.match(/(?<!\d)\d\.\d(?!\d)/g) ?? [];
  });
  const version = hinted.find((candidate) => versions.includes(candidate)) ?? usual;
  return version && `${base}-${version}`;
}

/** The IAB taxonomies that a text names, in order: "Ad Product 2.0 to Content 1.0". */
export function schemesNamedIn(text: string): string[] {
  const names = text.matchAll(/(ad[ _-]?product|content|audience)(?:[ _-]taxonomy)?[ _-]*v?(\d\.\d)/gi);
  return [...names].map(
    ([, base, version]) => `iab-${base.toLowerCase().replace(/^ad.?product$/, "ad-product")}-${version}`,
  );
}
