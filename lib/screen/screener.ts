// Gives each ad its verdict, and the reasons for it.
import type { Classifier } from "../classify/classifier.js";
import type { Settings } from "../classify/options.js";
import { confidenceOf } from "../classify/posteriors.js";
import { type Predictions, REASONS } from "../classify/predictions.js";
import { toFourPlaces } from "../rounding.js";
import type { TextBatch } from "../text/text-batch.js";
import { type Evidence, EvidenceBuilder, READ } from "./evidence.js";
import type { Policy } from "./policy.js";
import { ReasonWords } from "./reason-words.js";
import { CLASS_THRESHOLDS, type Entry, RuleCompiler, type Rules } from "./rules.js";
import { ALLOW, BLOCK, classVerdict, flagVerdict, verdictOf } from "./verdicts.js";

export interface ScreenReason {
  /** An entry of `block` or `bcat` as it was written, a flag, `badv`, `bapp`, or why the ad cannot be read. */
  readonly topic: string;
  readonly confidence: number;
  /** The ad's own words that raised it, weightiest first. */
  readonly words: string[];
}

/** The verdicts of a batch. */
export interface Screenings {
  /** Indexes into `VERDICTS`. */
  readonly verdicts: Uint8Array;
  /** Those of each ad that is not allowed, surest first. */
  readonly reasons: ReadonlyMap<number, ScreenReason[]>;
}

/** A batch as the model saw it, and how the model was asked. */
export interface Screened {
  /** An ad as it was given, with its URLs whole. */
  readonly textOf: (ad: number) => string;
  readonly visible: TextBatch;
  readonly settings: Settings;
}

/** What makes one entry of a policy a reason: a flag, or else a class. */
interface Cause {
  readonly topic: string;
  readonly confidence: number;
  /** Of the ad's probability; 1 for a flag. */
  readonly share: number;
  readonly flag: number;
  readonly node: number;
}

const NONE = -1;
const MAX_REASONS = 16;

export class Screener {
  private readonly compiler: RuleCompiler;
  private readonly words: ReasonWords;
  private readonly evidence: EvidenceBuilder;

  constructor(classifier: Classifier) {
    this.words = new ReasonWords(classifier);
    this.compiler = new RuleCompiler(classifier.taxonomy, classifier.data.flags, classifier.settings());
    this.evidence = new EvidenceBuilder(classifier.taxonomy.size, classifier.data.flags);
  }

  /** Throws for a policy that the model cannot enforce. */
  rulesOf(policy: Policy): Rules {
    return this.compiler.rulesOf(policy);
  }

  screen(batch: Screened, predictions: Predictions, policy: Policy): Screenings {
    const rules = this.rulesOf(policy);
    const evidence = this.evidence.clear().add(predictions).view();
    const verdicts = new Uint8Array(predictions.count);
    const reasons = new Map<number, ScreenReason[]>();
    for (let ad = 0; ad < verdicts.length; ad++) {
      const listing = rules.advertisers?.find(batch.textOf(ad));
      if (listing?.list === "allow") continue;
      verdicts[ad] = listing ? BLOCK : verdictOf(evidence, ad, rules);
      if (verdicts[ad] === ALLOW) continue;
      const own = this.reasonsOf(batch, evidence, ad, rules);
      if (listing) own.unshift({ topic: listing.list, confidence: 1, words: [listing.entry] });
      if (evidence.faults[ad] !== READ)
        own.push({ topic: REASONS[evidence.faults[ad]], confidence: 1, words: [] });
      reasons.set(ad, own);
    }
    return { verdicts, reasons };
  }

  private reasonsOf(
    { visible, settings }: Screened,
    evidence: Evidence,
    ad: number,
    rules: Rules,
  ): ScreenReason[] {
    const hasClass = rules.classes !== undefined && classVerdict(evidence, ad, rules.classes) !== ALLOW;
    const causes: Cause[] = [];
    let largest = 0;
    for (const entry of rules.entries) {
      const cause = flagCause(
        evidence,
        ad,
        rules,
        entry,
        hasClass ? classCause(evidence, ad, entry) : undefined,
      );
      if (cause) causes.push(cause);
      largest = Math.max(largest, cause?.share ?? 0);
    }
    const reasons: ScreenReason[] = [];
    if (causes.length > 0) this.words.read(visible, ad, settings.language);
    if (causes.length > 1) causes.sort((left, right) => right.confidence - left.confidence);
    for (const { topic, confidence, share, flag, node } of causes) {
      // Several categories may add up to a verdict that none has alone. The likeliest of them is then the reason.
      if (share < Math.min(CLASS_THRESHOLDS.review, largest) || reasons.length === MAX_REASONS) continue;
      const words = flag === NONE ? this.words.ofClass(node) : this.words.ofFlag(flag);
      reasons.push({ topic, confidence: toFourPlaces(confidence), words });
    }
    return reasons;
  }
}

function classCause({ classes, platt }: Evidence, ad: number, entry: Entry): Cause | undefined {
  const { offsets, columns, values } = classes;
  let node = NONE;
  let inside = 0;
  let share = 0;
  for (let at = offsets[ad]; at < offsets[ad + 1]; at++) {
    if (!entry.wider.has(columns[at])) continue;
    if (node === NONE) node = columns[at];
    if (entry.inside.has(columns[at])) inside += values[at];
    share += values[at];
  }
  if (node === NONE) return undefined;
  return { topic: entry.label, confidence: confidenceOf(platt, ad, inside), share, flag: NONE, node };
}

/** The entry's surest raised flag, unless `other` is surer. */
function flagCause(
  { flags }: Evidence,
  ad: number,
  rules: Rules,
  entry: Entry,
  other?: Cause,
): Cause | undefined {
  let best = other;
  for (let at = flags.offsets[ad]; at < flags.offsets[ad + 1]; at++) {
    const flag = flags.columns[at];
    const confidence = flags.values[at];
    if (!entry.flags.includes(flag) || flagVerdict(rules, flag, confidence) === ALLOW) continue;
    if (!best || best.share < CLASS_THRESHOLDS.review || confidence >= best.confidence)
      best = { topic: entry.label, confidence, share: 1, flag, node: NONE };
  }
  return best;
}
