/** OpenRTB's default. */
export const CONTENT_1 = "iab-content-1.0";
/** The taxonomy in which every starter topic has a code. */
export const AD_PRODUCT_2 = "iab-ad-product-2.0";

/** OpenRTB's `cattax` for each IAB taxonomy of categories, from AdCOM's list "Category Taxonomies". */
const CATTAX = new Map([
  [CONTENT_1, 1],
  ["iab-content-2.0", 2],
  ["iab-ad-product-1.0", 3],
  ["iab-audience-1.1", 4],
  ["iab-content-2.1", 5],
  ["iab-content-2.2", 6],
  ["iab-content-3.0", 7],
  [AD_PRODUCT_2, 8],
  ["iab-content-3.1", 9],
]);

export const isContentId = (id: string): boolean => /^iab\d+(?:-\d+)?$/i.test(id);

export function cattaxOf(scheme: string): number | undefined {
  return CATTAX.get(scheme);
}

export function schemeOf(cattax: number): string | undefined {
  return [...CATTAX].find(([, value]) => value === cattax)?.[0];
}

/** For error messages: what follows "the model has", given the `cattax` values that it has. */
export function describeCattax(offered: readonly number[]): string {
  return offered.length > 0 ? `ids for cattax ${offered.join(", ")} only` : "no IAB ids";
}
