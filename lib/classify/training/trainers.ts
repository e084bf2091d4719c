import { trainHierarchicalSvm } from "../baselines/svm/train-svm.js";
import { trainCentroid } from "../baselines/train-centroid.js";
import { trainKnn } from "../baselines/train-knn.js";
import { trainAuto } from "../linear/train-linear.js";
import type { MethodName } from "../method.js";
import type { Trainer } from "./trainer.js";

export const TRAINERS: Record<MethodName, Trainer> = {
  auto: trainAuto,
  centroid: trainCentroid,
  knn: trainKnn,
  svm: trainHierarchicalSvm,
};
