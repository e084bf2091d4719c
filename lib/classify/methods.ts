import { auto } from "./auto/scorer.js";
import { centroid } from "./centroid/scorer.js";
import type { Method, MethodName } from "./method.js";

/** Training lives apart, in trainers.ts, so that opening a model loads none of it. */
export const METHODS = { auto, centroid } as Record<MethodName, Method<unknown>>;
