import { join } from "node:path";
import { PACKAGE_ROOT } from "./package-root.js";

/** The package's build makes it. */
export const STARTER_MODEL: string = join(PACKAGE_ROOT, "assets", "starter.model");
/** scripts/vectors makes them. */
export const ENGLISH_VECTORS: string = join(PACKAGE_ROOT, "assets", "english.vectors");
/** The second opinion's head for the starter's topics. `npm run build:head` makes it. */
export const TOPIC_HEAD: string = join(PACKAGE_ROOT, "assets", "topics.head");
/** The starter corpus. It ships in the package because users' builds train on it too. */
export const STARTER_SOURCES: string = join(PACKAGE_ROOT, "starter");
/** Each language's lexicon. */
export const LANGUAGE_SOURCES: string = join(PACKAGE_ROOT, "languages");
export const STARTER_FITTED: string = join(STARTER_SOURCES, "fitted.json");
