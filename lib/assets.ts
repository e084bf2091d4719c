import { join } from "node:path";
import { PACKAGE_ROOT } from "./package-root.js";

/** Data that the package's build makes. */
export const STARTER_MODEL: string = join(PACKAGE_ROOT, "assets", "starter.model");
export const ENGLISH_VECTORS: string = join(PACKAGE_ROOT, "assets", "english.vectors");
/** The starter corpus. It ships in the package because users' builds train on it too, with pseudo-labels or not. */
export const STARTER_SOURCES: string = join(PACKAGE_ROOT, "starter");
