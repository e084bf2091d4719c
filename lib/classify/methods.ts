import { centroid } from "./baselines/centroid.js";
import { knn } from "./baselines/knn.js";
import { svm } from "./baselines/svm/scorer.js";
import { linear } from "./linear/scorer.js";
import type { Method, MethodName } from "./method.js";

/** The trainers are listed in build/pipeline.ts, so that opening a model loads no training code. */
export const METHODS: Record<MethodName, Method<unknown>> = { auto: linear, centroid, knn, svm };
