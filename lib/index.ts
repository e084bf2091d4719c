export type { FileOptions, FileSummary } from "./api/classify-file.js";
export type { EvaluateOptions } from "./api/evaluate.js";
export type { Inventory, Page, SharedInventory } from "./api/inventory.js";
export type { JudgingOptions } from "./api/judge.js";
export { buildModel, readKeywords, readPage, tuneModel } from "./api/lazy.js";
export { type AsyncOptions, type Model, openModel, type StreamOptions } from "./api/model.js";
export type { Result, ScoredCategory } from "./api/results.js";
export type { TuneOptions, Tuning } from "./api/tune.js";
export { STARTER_MODEL } from "./assets.js";
export type { RelatedTerm } from "./associations/related.js";
export type { BuildOptions } from "./build/options.js";
export { METHOD_NAMES } from "./classify/method.js";
export { type ClassifyOptions, MAX_TOP } from "./classify/options.js";
export { type Explanation, REASONS, type Reason } from "./classify/predictions.js";
export type { EngineOptions } from "./engine/choose.js";
export { ENGINE_NAMES } from "./engine/engine.js";
export { AdtopicError, type ErrorCode } from "./errors.js";
export type { Evaluation } from "./evaluate/evaluation.js";
export { INPUT_FORMATS, type InputFormat } from "./io/bytes/input.js";
export type { Source } from "./io/bytes/source.js";
export type { AdInput } from "./io/read/ad-objects.js";
export type { AdSource, AdSourceOptions } from "./io/read/ad-source.js";
export type { LabelledDocument } from "./io/read/labelled-batches.js";
export { RESULT_FORMATS, type ResultFormat } from "./io/write/results.js";
export { MAX_BLOCKED, MAX_MATCHES, type Match, type MatchOptions, type MatchResult } from "./match/match.js";
export type { ModelInfo, ModelSummary } from "./model/info.js";
export type { OpenOptions, SharedModel } from "./model/loaded-model.js";
export { packageInfo } from "./package-root.js";
export { type PoolOptions, WorkerPool } from "./parallel/pool.js";
export type { KeywordEvaluation } from "./suggest/judge/evaluate.js";
export type { Question } from "./suggest/judge/judgment.js";
export {
  type ConceptOptions,
  type ConceptTree,
  type ConceptView,
  type Keyword,
  type Sense,
  type Suggestion,
  type SuggestOptions,
  WEIGHTINGS,
  type Weighting,
} from "./suggest/suggestion.js";
export { type Category, PATH_SEPARATOR } from "./taxonomy/category.js";
export { ANALYZER_NAMES } from "./text/analyzer.js";
export type { Ad } from "./text/text-batch.js";
