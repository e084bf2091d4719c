import type { ClassifyOptions, Settings } from "../classify/options.js";
import type { AdBatch } from "../io/read/ads.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { checkPolicy, type Policy } from "../screen/policy.js";
import type { Screenings, ScreenReason } from "../screen/screener.js";
import { VERDICTS, type Verdict } from "../screen/verdicts.js";

export interface ScreenOptions extends Policy, Pick<ClassifyOptions, "language"> {}

export interface ScreenResult {
  /** Counted from 1. */
  row: number;
  id?: string;
  verdict: Verdict;
  /** Surest first. Empty if the ad is allowed. */
  reasons: ScreenReason[];
}

/** Throws for a policy that the model cannot enforce, before any ad is read. */
export function resolveScreening(
  { classifier, screener }: LoadedModel,
  options: ScreenOptions,
): { settings: Settings; policy: Policy } {
  const policy = checkPolicy(options);
  const { settings } = screener.rulesOf(policy);
  if (options.language === undefined) return { policy, settings };
  const { language } = classifier.settings({ language: options.language });
  return { policy, settings: { ...settings, language } };
}

export function appendScreenings(
  results: ScreenResult[],
  { ids }: Pick<AdBatch, "ids">,
  screenings: Screenings,
): ScreenResult[] {
  for (let ad = 0; ad < screenings.verdicts.length; ad++) {
    const [row, id] = [results.length + 1, ids?.[ad]];
    const [verdict, reasons] = [VERDICTS[screenings.verdicts[ad]], screenings.reasons.get(ad) ?? []];
    results.push(id === undefined ? { row, verdict, reasons } : { row, id, verdict, reasons });
  }
  return results;
}
