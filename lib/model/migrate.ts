/** Version 2 has the sections of version 1, and other names for these keys, wherever they stand. */
const RENAMED_IN_VERSION_2 = new Map([
  ["appeals", "qualities"],
  ["emphasis", "fieldWeights"],
  ["families", "variantKeys"],
  ["folded", "expansionRows"],
  ["refinement", "reranking"],
  ["sharpness", "inverseTemperature"],
  ["shortlist", "searchLimits"],
  ["typos", "deletionVariants"],
  ["weak", "fullScanThreshold"],
  ["window", "rerankMargin"],
]);

/** The manifest of any released format version, in the form of the current one. No section is copied. */
export function migrate(manifest: unknown, version: number): unknown {
  return version === 1 ? renameKeys(manifest, RENAMED_IN_VERSION_2) : manifest;
}

function renameKeys(value: unknown, names: ReadonlyMap<string, string>): unknown {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value as object).map(([key, item]) => [names.get(key) ?? key, renameKeys(item, names)]),
  );
}
