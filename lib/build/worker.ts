// The entry point of a build's threads: every function that `Workers` may be asked to run.
export { trainBranches } from "../classify/baselines/svm/train-branches.js";
export { trainColumns } from "../classify/linear/base-models/one-vs-rest.js";
export { scoreFieldWeights } from "../classify/linear/features/field-weights.js";
export { mergeRows } from "../classify/linear/merge-rows.js";
export { nearestColumns } from "../classify/training/nearest-columns.js";
export { buildConcepts } from "../suggest/build/build-concepts.js";
