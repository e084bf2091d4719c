export { buildModel } from "./api/build-model.js";
export type { EvaluateOptions } from "./api/evaluate.js";
export type { Inventory, Page } from "./api/inventory.js";
export { type AsyncOptions, type Model, openModel, type StreamOptions } from "./api/model.js";
export type { Result, ScoredCategory } from "./api/results.js";
export { type TuneOptions, type Tuning, tuneModel } from "./api/tune-model.js";
export type { RelatedTerm } from "./associations/related.js";
export type { BuildOptions, LabelledDocument } from "./build/options.js";
export type { ClassifyOptions } from "./classify/options.js";
export type { Explanation, Reason } from "./classify/predictions.js";
export { AdtopicError, type ErrorCode } from "./errors.js";
export type { Evaluation } from "./evaluate/evaluation.js";
export type { AdInput } from "./io/read/ad-objects.js";
export type { Match, MatchOptions, MatchResult } from "./match/match.js";
export type { ModelInfo, ModelSummary } from "./model/info.js";
export type { OpenOptions } from "./model/loaded-model.js";
export type {
  ConceptOptions,
  ConceptTree,
  ConceptView,
  Keyword,
  Sense,
  Suggestion,
  SuggestOptions,
  Weighting,
} from "./suggest/suggestion.js";
export type { Category } from "./taxonomy/category.js";
export type { Ad } from "./text/text-batch.js";
