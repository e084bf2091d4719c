import type { ExpansionSettings } from "../associations/expansion.js";
import { fraction, invalid, wholeNumber } from "../check-options.js";
import { AdtopicError } from "../errors.js";
import type { Language } from "../text/languages/language-files.js";
import { DETECT } from "../text/languages/translator.js";

export interface ClassifyOptions {
  /** How many categories to give, up to 1,000. Default 1. */
  readonly top?: number;
  /** Query expansion's weight, from 0 to 1: (1 − α) · ad + α · associated terms. By default, what the build chose. */
  readonly alpha?: number;
  /** Only terms with this share of the ad's largest weight are expanded. The model's own is 0.2 unless tuned. */
  readonly minWeight?: number;
  /** How many associations of each term are used. The model's own is 100 unless tuned. */
  readonly topN?: number;
  /** Falls back on the prediction's deepest ancestor with this confidence, or gives no category. Default 0. */
  readonly minConfidence?: number;
  /**
   * Turns off approximate search. Past 2,048 classes and groups, the default method may still skip classes
   * that have no weight for any of the ad's features, as it did when it was calibrated.
   */
  readonly exact?: boolean;
  /** The ads' language, as an ISO 639-1 code. By default each ad's is found from its words. */
  readonly language?: string;
  /** Adds the words that decided each prediction. */
  readonly explain?: boolean;
}

/** The options, checked and complete. */
export interface Settings extends Required<Omit<ClassifyOptions, "language">> {
  /** Its number in the model's dictionary, or `DETECT`. */
  readonly language: number;
  /** Keeps `Predictions.posteriors`. */
  readonly posteriors?: boolean;
  /** With it, the flags to score, in ascending order. Default: all. */
  readonly flags?: readonly number[];
  /** With it, a plain ad whose every flag scores below these is not searched, as no topic could raise one. */
  readonly flagFloors?: readonly number[];
}

export const MAX_TOP = 1000;

/** Takes a tag with a region too, as OpenRTB and browsers write it. */
function resolveLanguage(tag: string | undefined, languages: readonly Language[]): number {
  if (tag === undefined) return DETECT;
  if (languages.length === 0)
    throw new AdtopicError(
      "INVALID_OPTION",
      "language needs a model that translates; this one reads only its documents' words",
    );
  const [code] = String(tag).toLowerCase().split(/[-_]/);
  const language = languages.findIndex((own) => own.isRead && own.code === code);
  if (language >= 0) return language;
  throw invalid(
    "language",
    `one of ${languages.flatMap((own) => (own.isRead ? own.code : [])).join(", ")}`,
    tag,
  );
}

export function resolveOptions(
  options: ClassifyOptions,
  defaults: ExpansionSettings,
  languages: readonly Language[] = [],
): Settings {
  return {
    top: wholeNumber("top", options.top, 1, MAX_TOP) ?? 1,
    alpha: fraction("alpha", options.alpha) ?? defaults.alpha,
    minWeight: fraction("minWeight", options.minWeight) ?? defaults.minWeight,
    topN: wholeNumber("topN", options.topN, 1) ?? defaults.topN,
    minConfidence: fraction("minConfidence", options.minConfidence) ?? 0,
    language: resolveLanguage(options.language, languages),
    exact: options.exact === true,
    explain: options.explain === true,
  };
}
