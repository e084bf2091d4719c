import { auto } from "./auto/scorer.js";
import { centroid } from "./centroid/scorer.js";
import { knn } from "./knn/scorer.js";
import type { Method, MethodName } from "./method.js";
import { svm } from "./svm/scorer.js";

/** Training lives apart, in trainers.ts, so that opening a model loads none of it. */
export const METHODS: Record<MethodName, Method<unknown>> = { auto, centroid, knn, svm };
