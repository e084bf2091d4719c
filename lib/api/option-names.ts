// The options of each public call. A misspelt option would otherwise do nothing, and `blocks` would block no ad.
import type { BuildOptions } from "../build/options.js";
import type { OptionRule } from "../check-options.js";
import type { ClassifyOptions } from "../classify/options.js";
import type { ThoroughOptions } from "../encoder/options.js";
import type { ReadOptions } from "../io/bytes/input.js";
import type { AdSourceOptions } from "../io/read/ad-source.js";
import type { DocumentOptions } from "../io/read/documents.js";
import type { MatchOptions } from "../match/match.js";
import type { OpenOptions } from "../model/loaded-model.js";
import { POLICY_FIELDS } from "../screen/policy.js";
import type { SuggestOptions } from "../suggest/suggestion.js";
import type { EvaluateOptions } from "./evaluate.js";
import type { FileOptions } from "./files/classify-file.js";
import type { ScreenFileOptions } from "./files/screen-file.js";
import type { ScreenOptions } from "./screen.js";
import type { TuneOptions } from "./tune.js";

/** The compiler holds each table against its type. */
type Rules<Options> = Readonly<Record<keyof Options, OptionRule>>;

const LATER = "checked later";
const ENGINE = { engine: LATER, kernel: LATER } as const;
const RANKING = {
  top: LATER,
  alpha: LATER,
  minWeight: LATER,
  topN: LATER,
  minConfidence: LATER,
  exact: "boolean",
  language: LATER,
} as const;
const WORK = { threads: LATER, onProgress: "function" } as const;
const THOROUGH: Rules<ThoroughOptions> = { thorough: "boolean", encoder: LATER, onDownload: "function" };

export const TOP = { top: LATER } as const;
export const OPEN: Rules<OpenOptions> = { ...ENGINE, inPlace: "boolean" };
export const CLASSIFY: Rules<ClassifyOptions> = { ...RANKING, explain: "boolean" };
export const ASYNC = { ...CLASSIFY, ...THOROUGH, threads: LATER } as const;
export const READ: Rules<ReadOptions> = { inputFormat: LATER, encoding: LATER, onNotice: "function" };
export const AD_SOURCE: Rules<AdSourceOptions> = { ...READ, columns: "names" };
export const STREAM = { ...CLASSIFY, ...AD_SOURCE, ...THOROUGH };
const OUTPUT = {
  ...AD_SOURCE,
  ...THOROUGH,
  ...WORK,
  out: LATER,
  format: LATER,
  keepColumns: "boolean",
} as const;
export const FILE: Rules<FileOptions> = { ...CLASSIFY, ...OUTPUT, cattax: LATER };
export const SCREEN: Rules<ScreenOptions> = { ...POLICY_FIELDS, language: LATER };
export const SCREEN_ASYNC = { ...SCREEN, ...THOROUGH };
export const SCREEN_FILE: Rules<ScreenFileOptions> = { ...SCREEN, ...OUTPUT };
export const JUDGING = { ...READ, ...TOP };
export const SUGGEST: Rules<SuggestOptions> = {
  ...TOP,
  flat: "boolean",
  under: LATER,
  weighting: LATER,
  negatives: "boolean",
};
export const MATCH: Rules<MatchOptions> = {
  ...TOP,
  block: LATER,
  cattax: LATER,
  termWeight: LATER,
  minScore: LATER,
  exact: "boolean",
};

const DOCUMENTS: Rules<DocumentOptions> = {
  ...AD_SOURCE,
  labelColumn: LATER,
  flagColumn: LATER,
  keepWorldAndRegional: "boolean",
};
export const EVALUATE: Rules<EvaluateOptions> = {
  ...RANKING,
  ...DOCUMENTS,
  ...WORK,
  ...THOROUGH,
  taxonomy: LATER,
  scheme: LATER,
};
export const TUNE: Rules<TuneOptions> = {
  ...OPEN,
  ...DOCUMENTS,
  model: LATER,
  save: LATER,
  exact: "boolean",
  onProgress: "function",
};
export const BUILD: Rules<BuildOptions> = {
  ...DOCUMENTS,
  ...ENGINE,
  ...WORK,
  ...THOROUGH,
  out: LATER,
  docs: LATER,
  taxonomy: LATER,
  starter: LATER,
  mapping: LATER,
  queries: LATER,
  queryColumns: "names",
  countColumn: LATER,
  validation: LATER,
  vectors: LATER,
  vectorWords: LATER,
  method: LATER,
  analyzer: LATER,
  minF: LATER,
  minCo: LATER,
  maxPhrase: LATER,
  unlabelled: LATER,
  unlabelledColumns: "names",
};
