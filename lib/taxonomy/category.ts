export const PATH_SEPARATOR = " > ";

export interface Category {
  /** The taxonomy's own id, or one that the build gave. */
  readonly id: string;
  /** Names from the top level down. */
  readonly path: readonly string[];
  /** Its ids in other taxonomies, such as `{ "iab-ad-product-2.0": "1533" }`. */
  readonly codes?: Readonly<Record<string, string>>;
}

/** A taxonomy as a user supplies it. Ancestors that are not listed are implied by the paths. */
export interface TaxonomySource {
  /** Set for a published taxonomy that we recognise: `iab-ad-product-2.0`, `iab-content-3.1`, … */
  readonly scheme?: string;
  readonly categories: readonly (Omit<Category, "id"> & { readonly id?: string })[];
}
