import { trainAuto } from "./auto/train.js";
import { trainCentroid } from "./centroid/train.js";
import type { MethodName, Trainer } from "./method.js";

export const TRAINERS = { auto: trainAuto, centroid: trainCentroid } as Record<MethodName, Trainer>;
