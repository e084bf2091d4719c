import { trainAuto } from "./auto/train.js";
import { trainCentroid } from "./centroid/train.js";
import { trainKnn } from "./knn/train.js";
import type { MethodName, Trainer } from "./method.js";
import { trainHierarchicalSvm } from "./svm/train.js";

export const TRAINERS: Record<MethodName, Trainer> = {
  auto: trainAuto,
  centroid: trainCentroid,
  knn: trainKnn,
  svm: trainHierarchicalSvm,
};
