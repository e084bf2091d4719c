// Judges an ad's evidence by a policy's rules. `screen` and `match` both decide here.
import { confidenceOf } from "../classify/posteriors.js";
import { type Evidence, READ } from "./evidence.js";
import { CLASS_THRESHOLDS, INSIDE, type Rules, WIDER } from "./rules.js";

export const VERDICTS = ["allow", "review", "block"] as const;
export type Verdict = (typeof VERDICTS)[number];
export const [ALLOW, REVIEW, BLOCK] = [0, 1, 2];

/** How much of a broader class's probability is taken to lie in the blocked part of it. */
const WIDER_SHARE = 1 / 3;

/** An index into `VERDICTS`. */
export function verdictOf(evidence: Evidence, ad: number, rules: Rules): number {
  const { offsets, columns, values } = evidence.flags;
  let verdict = evidence.faults[ad] === READ ? ALLOW : REVIEW;
  for (let at = offsets[ad]; at < offsets[ad + 1]; at++)
    verdict = Math.max(verdict, flagVerdict(rules, columns[at], values[at]));
  return rules.classes ? Math.max(verdict, classVerdict(evidence, ad, rules.classes)) : verdict;
}

export function flagVerdict(rules: Rules, flag: number, probability: number): number {
  const { block, review } = rules.flags[flag];
  return probability >= block ? BLOCK : probability >= review ? REVIEW : ALLOW;
}

/** Blocking takes calibrated confidence. A review takes only a share of the probability, however unsure the model is. */
export function classVerdict({ classes, platt }: Evidence, ad: number, blocked: Uint8Array): number {
  const { offsets, columns, values } = classes;
  let inside = 0;
  let wider = 0;
  for (let at = offsets[ad]; at < offsets[ad + 1]; at++) {
    if (blocked[columns[at]] === INSIDE) inside += values[at];
    else if (blocked[columns[at]] === WIDER) wider += values[at];
  }
  if (inside + WIDER_SHARE * wider < CLASS_THRESHOLDS.review) return ALLOW;
  return inside > 0 && confidenceOf(platt, ad, inside) >= CLASS_THRESHOLDS.block ? BLOCK : REVIEW;
}
